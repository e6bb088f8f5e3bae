import { type AnalysisInfo, registeredAnalyses } from "../../analysis/cache.js";
import { decode } from "../../format/decode.js";
import { encode } from "../../format/encode.js";
import type { Ir } from "../../ir/ir.js";
import { withTables } from "../../ir/tables.js";
import { liftDebugInfo } from "../../passes/debug/lift.js";
import { builtInPasses, type PassRegistry } from "../../passes/registry.js";
import { flagOf, type PassStep, passes } from "../../pipeline/pipeline.js";
import { type RunSettings, runPipeline } from "../../pipeline/runner.js";
import { validateIr } from "../../validate/validate.js";

/** Something whose time can be measured. */
export interface CostItem {
  readonly name: string;
  readonly kind: "pass" | "analysis" | "stage";
  /** Does what should not be timed on a copy of a module, which it may edit, and returns the work to time. */
  prepare(ir: Ir): () => unknown;
}

/** A pass starts with no analysis cached, so its time includes those that it asks for. */
export function passItem(step: PassStep, settings: RunSettings = {}): CostItem {
  return {
    name: flagOf(step).slice(2),
    kind: "pass",
    prepare(ir) {
      liftDebugInfo(ir);
      return () => runPipeline(ir, [step], settings);
    },
  };
}

/** The time of an analysis leaves out the analyses that it rests on. */
function analysisItem({ name, scope, compute }: AnalysisInfo): CostItem {
  return {
    name,
    kind: "analysis",
    prepare(ir) {
      const functions = scope === "module" ? ir.bodies().slice(0, 1) : ir.bodies();
      const computeAll = (): unknown => functions.map((fn) => withTables(() => compute(ir, fn)));
      computeAll();
      return computeAll;
    },
  };
}

export function analysisItems(): CostItem[] {
  return registeredAnalyses().map(analysisItem);
}

/** What every run pays besides its passes. */
export const STAGE_ITEMS: readonly CostItem[] = [
  {
    name: "decode",
    kind: "stage",
    prepare(ir) {
      const bytes = encode(ir);
      return () => decode(bytes).dispose();
    },
  },
  { name: "validate", kind: "stage", prepare: (ir) => () => validateIr(ir) },
  { name: "encode", kind: "stage", prepare: (ir) => () => encode(ir) },
  { name: "snapshot", kind: "stage", prepare: (ir) => () => ir.clone().dispose() },
];

/** Every pass that runs without an argument. */
export function measurablePasses(registry: PassRegistry = builtInPasses): PassStep[] {
  return passes(...registry.all().flatMap(({ name, argument }) => (argument?.required ? [] : [name])));
}
