import type { Ir } from "../ir/ir.js";
import { liftDebugInfo } from "../passes/debug/lift.js";
import { modulePass, type PassOptions } from "../passes/pass.js";
import { runPass } from "../passes/run-pass.js";
import { forwardValues } from "./forward.js";
import { linkOf } from "./matching.js";
import { type Boundary, boundariesOf, type Stage } from "./order.js";
import { planTrimming, readBackPrivately, trim } from "./trim.js";
import { allLanes, lanesIn } from "./varyings.js";

/**
 * How many components the stages declare as outputs for one another, and how many of those they read.
 * Throws unless every input of each stage has its match in the stage before.
 */
export function trafficOf(modules: readonly Ir[], stages: readonly Stage[]): { written: number; read: number } {
  const traffic = { written: 0, read: 0 };
  for (const boundary of boundariesOf(stages)) {
    const { producer, consumer } = linkOf(modules, boundary);
    for (const leaf of producer.leaves) traffic.written += lanesIn(allLanes(producer.ir, leaf)).length;
    for (const lanes of consumer.reads.values()) traffic.read += lanesIn(lanes).length;
  }
  return traffic;
}

/** Shrinks the interfaces between the stages of a pipeline, in place. */
export class Linker {
  /** Whether it has done more than tidy. */
  hasEdited = false;
  private readonly untidy = new Set<number>();

  constructor(
    private readonly modules: readonly Ir[],
    private readonly stages: readonly Stage[],
    private readonly options: PassOptions,
    /** Folds what has become constant in a module, and removes what has become dead. */
    private readonly tidy: (ir: Ir) => void,
  ) {}

  /** Goes on until a round saves nothing. Gives the components that are left, counting writing and reading apart. */
  run(): number {
    for (const ir of this.modules) {
      liftDebugInfo(ir);
      this.tidy(ir);
    }
    const boundaries = boundariesOf(this.stages);
    let cost = this.cost();
    for (let before = Infinity; cost < before; [before, cost] = [cost, this.cost()]) {
      // Values travel forwards, and the news that they are not needed travels backwards.
      for (const boundary of boundaries) this.forward(boundary);
      for (const boundary of boundaries.toReversed()) this.trim(boundary);
    }
    return cost;
  }

  private cost(): number {
    const { written, read } = trafficOf(this.modules, this.stages);
    return written + read;
  }

  private forward(boundary: Boundary): void {
    const link = linkOf(this.modules, boundary);
    this.edit(boundary[1], () => forwardValues(link, this.options.strictFloat));
    this.tidyEdited();
  }

  private trim(boundary: Boundary): void {
    const [from, to] = boundary;
    this.edit(from, () => readBackPrivately(linkOf(this.modules, boundary)));
    this.tidyEdited();
    const link = linkOf(this.modules, boundary);
    const { outputs, inputs } = planTrimming(link);
    this.edit(from, () => trim(link.producer, outputs));
    this.edit(to, () => trim(link.consumer, inputs));
    this.tidyEdited();
  }

  private edit({ module }: Stage, change: () => void): void {
    const context = { options: this.options, argument: undefined, warn() {} };
    if (!runPass(this.modules[module], modulePass({ name: "link-stages", summary: "" }, change), context)) return;
    this.hasEdited = true;
    this.untidy.add(module);
  }

  private tidyEdited(): void {
    for (const module of this.untidy) this.tidy(this.modules[module]);
    this.untidy.clear();
  }
}
