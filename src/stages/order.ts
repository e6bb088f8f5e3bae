import { entryPoints } from "../ir/entry-points.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { fail } from "../spirv/diagnostic.js";
import { ExecutionModel, OperandKind } from "../spirv/enums.js";
import { enumerantName } from "../spirv/grammar.js";

/** One entry point of a pipeline. It names no handle, so it holds for every version of its module. */
export interface Stage {
  /** The position of its module among the inputs. */
  readonly module: number;
  readonly model: ExecutionModel;
  /** For messages: "the vertex stage (a.spv)". */
  readonly title: string;
}

const { Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment } = ExecutionModel;
const { TaskEXT, TaskNV, MeshEXT, MeshNV } = ExecutionModel;

/** In the order of a pipeline, each with the stages that may come directly after it. */
const MODELS = new Map<ExecutionModel, { readonly name: string; readonly next: readonly ExecutionModel[] }>([
  [TaskEXT, { name: "task", next: [MeshEXT] }],
  [TaskNV, { name: "task", next: [MeshNV] }],
  [MeshEXT, { name: "mesh", next: [Fragment] }],
  [MeshNV, { name: "mesh", next: [Fragment] }],
  [Vertex, { name: "vertex", next: [TessellationControl, Geometry, Fragment] }],
  [TessellationControl, { name: "tessellation control", next: [TessellationEvaluation] }],
  [TessellationEvaluation, { name: "tessellation evaluation", next: [Geometry, Fragment] }],
  [Geometry, { name: "geometry", next: [Fragment] }],
  [Fragment, { name: "fragment", next: [] }],
]);

/** The entry points of some modules, first stage first. Refuses what is not a run of consecutive stages. */
export function stagesOf(modules: readonly ReadonlyIr[], names: readonly string[]): Stage[] {
  const stages = modules.flatMap((ir, module) => {
    const entries = entryPoints(ir);
    if (entries.length === 0) fail("stages/order", `${names[module]} has no entry point`);
    if (ir.hasUnknownWords) fail("stages/unsupported", `${names[module]} has instructions outside the grammar`);
    return entries.map(({ model }): Stage => {
      const kind = enumerantName(OperandKind.ExecutionModel, model);
      const known =
        MODELS.get(model) ??
        fail("stages/order", `${names[module]} has a ${kind} entry point, which is no stage of a graphics pipeline`);
      return { module, model, title: `the ${known.name} stage (${names[module]})` };
    });
  });
  if (stages.length < 2) fail("stages/order", "linking needs at least two stages of one pipeline");
  const order = [...MODELS.keys()];
  stages.sort((a, b) => order.indexOf(a.model) - order.indexOf(b.model));
  for (const [producer, consumer] of boundariesOf(stages)) {
    if (MODELS.get(producer.model)?.next.includes(consumer.model)) continue;
    const cause =
      producer.model === consumer.model
        ? "a pipeline has only one of each stage"
        : "the second cannot follow the first";
    fail("stages/order", `${producer.title} and ${consumer.title} do not link: ${cause}`);
  }
  return stages;
}

export type Boundary = readonly [producer: Stage, consumer: Stage];

export function boundariesOf(stages: readonly Stage[]): Boundary[] {
  return stages.slice(1).map((consumer, index) => [stages[index], consumer]);
}
