// Runs the stages of a pipeline one into the next, so that versions with different interfaces can be compared.
import type { Lane } from "../eval/value.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { ExecutionModel } from "../spirv/enums.js";
import type { Budget } from "./budget.js";
import type { Code } from "./code.js";
import { type Comparison, compare } from "./compare.js";
import type { Outcome } from "./execute.js";
import type { Noise } from "./float-noise.js";
import type { Inputs } from "./inputs.js";
import type { Slot } from "./interface.js";
import { UINT } from "./layout.js";
import { Components } from "./memory.js";
import { laneFromNumber, numberOf } from "./numbers.js";
import { BRISK, type Effort, planTrials } from "./plan.js";
import { Subject, type Trial } from "./subject.js";

/** One stage of one version of a pipeline. */
export interface StageModule {
  readonly ir: ReadonlyIr;
  readonly model: ExecutionModel;
}

/** The stages are given a triangle. Further vertices of a patch repeat its corners. */
const CORNERS = [0, 1, 2];

/** A stage whose inputs come from running the stages before it. */
class LinkedStage extends Subject {
  constructor(
    private readonly stage: StageModule,
    private readonly previous: LinkedStage | undefined,
    private readonly isLast: boolean,
    watchesStores = false,
  ) {
    super(stage.ir, watchesStores);
    this.entryPoints = this.entryPoints.filter(({ model }) => model === stage.model);
  }

  protected override watchingTwin(): Subject {
    return new LinkedStage(this.stage, this.previous, this.isLast, true);
  }

  /** What only the next stage can see is left out: it is compared by its effect there. */
  protected override run(code: Code, trial: Trial, budget: Budget | number, noise?: Noise): Outcome {
    const outcome = this.runFed(code, trial, budget, noise);
    const surfaces = [...outcome.surfaces].filter(
      ([name, surface]) => !name.startsWith("output location") || (surface instanceof Components && surface.isCaptured),
    );
    return this.isLast ? outcome : { ...outcome, surfaces: new Map(surfaces) };
  }

  private runFed(code: Code, trial: Trial, budget: Budget | number, noise: Noise | undefined): Outcome {
    const { previous } = this;
    if (!previous) return super.run(code, trial, budget, noise);
    let given: Outcome | undefined;
    return super.run(code, trial, budget, noise, (slot, invocation) => {
      given ??= previous.produce(trial.inputs, noise);
      const outcome = given;
      const at = (vertex: number | undefined): Lane | undefined => previous.outputOf(outcome, slot, vertex);
      if (this.stage.model !== ExecutionModel.Fragment || slot.vertex !== undefined) return at(slot.vertex);
      return slot.isFlat || slot.type.form !== "float" ? at(0) : interpolate(CORNERS.map(at), slot, invocation);
    });
  }

  private produce(inputs: Inputs, noise: Noise | undefined): Outcome {
    const trial = { entry: this.entryPoints[0], inputs: inputs.forVertices(CORNERS.length) };
    const outcome = this.runFed(this.codeFor(noise), trial, BRISK.stepLimit, noise);
    if (outcome.halt) throw outcome.halt;
    return outcome;
  }

  /** `vertex` is undefined for what belongs to the whole patch. */
  private outputOf(
    { surfaces }: Outcome,
    { place, component, type }: Slot,
    vertex: number | undefined,
  ): Lane | undefined {
    const { model } = this.stage;
    let owner = vertex === undefined ? "" : ` of vertex ${vertex}`;
    if (model === ExecutionModel.Vertex || model === ExecutionModel.TessellationEvaluation) {
      const invocation = (vertex ?? 0) % CORNERS.length;
      owner = invocation === 0 ? "" : ` of invocation ${invocation}`;
    } else if (model !== ExecutionModel.TessellationControl) {
      // A point or a line has fewer corners.
      const count = Number(surfaces.get("vertex count")?.read(0, UINT) ?? 0);
      owner = ` of vertex ${(vertex ?? 0) % count}`;
    }
    return surfaces.get(`output ${place}${owner}`)?.read(component, type);
  }
}

/** The weights differ with the fragment and with the qualifiers, so that confusing either shows. */
function interpolate(
  corners: readonly (Lane | undefined)[],
  { type, interpolation }: Slot,
  fragment: number,
): Lane | undefined {
  if (corners.includes(undefined)) return undefined;
  if (corners.every((corner) => corner === corners[0])) return corners[0];
  const [a, b, c] = corners.map((corner) => numberOf(corner as Lane, type));
  const [u, v] = [(16 + 2 * interpolation + (fragment & 1)) / 64, (24 + (fragment >> 1)) / 64];
  return laneFromNumber(a + u * (b - a) + v * (c - a), type);
}

/**
 * Compares two versions of a pipeline, each given first stage first: one comparison for each stage, of its built-in
 * outputs, what transform feedback records and its resources, and for the last stage of all its outputs.
 */
export function compareStages(
  original: readonly StageModule[],
  other: readonly StageModule[],
  strictFloat: boolean,
  effort: Effort = BRISK,
): Comparison[] {
  const [before, after] = [original, other].map((stages) => {
    const chain: LinkedStage[] = [];
    for (const stage of stages) {
      // A task shader gives a mesh shader nothing through locations.
      const previous = stage.model === ExecutionModel.MeshEXT ? undefined : chain.at(-1);
      chain.push(new LinkedStage(stage, previous, stage === stages.at(-1)));
    }
    return chain;
  });
  return before.map((stage, index) => compare(stage, after[index], planTrials(stage, effort), strictFloat));
}
