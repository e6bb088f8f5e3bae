import { disassemble } from "../format/disassemble.js";
import { decodeSource, type ModuleInput, type ModuleSource, readModule } from "../format/read-module.js";
import type { Ir } from "../ir/ir.js";
import { checkIr } from "../ir-api.js";
import type { Pass } from "../passes/pass.js";
import { builtInPasses, type PassRegistry } from "../passes/registry.js";
import { parseFlags } from "../pipeline/flags.js";
import { outputBytes, withOutputForm } from "../pipeline/output.js";
import type { Pipeline } from "../pipeline/pipeline.js";
import { type Hook, runPipeline } from "../pipeline/runner.js";
import { type OptimizeSettings, passOptionsOf } from "../pipeline/settings.js";
import { HOOK, PASS, PIPELINE, SETTINGS_SHAPE } from "../pipeline/shapes.js";
import type { Diagnostic } from "../spirv/diagnostic.js";
import { checkOptions, listOf, refuseValue, type Shape } from "../spirv/shape.js";
import { quoted } from "../spirv/strings.js";
import { validateIr } from "../validate/validate.js";
import { type Metrics, metricsOf } from "./metrics.js";
import { checkInput, type OptimizerOnly, pipelineWithSettings } from "./settings.js";

export interface WorkbenchOptions extends Omit<OptimizeSettings, OptimizerOnly | "converge"> {
  /** Passes of your own, which flags and steps can then name. */
  readonly passes?: readonly Pass[];
}

const { printAll, timeReport, passLimit, validateAfterAll, verifyAfterAll, converge, ...SETTINGS } = SETTINGS_SHAPE;
const WORKBENCH_SHAPE: Shape<WorkbenchOptions> = { ...SETTINGS, passes: listOf(PASS) };

function checkFlagsOrSteps(pipeline: unknown): void {
  if (typeof pipeline === "string") return;
  const place = "Workbench.run: pipeline";
  if (Array.isArray(pipeline) && pipeline.length > 0 && pipeline.every((step) => /^-/.test(step))) {
    refuseValue(`${place}[0]`, "a step", pipeline[0], `; did you mean run(${quoted(pipeline.join(" "))})?`);
  }
  PIPELINE(pipeline, place);
}

/** A module to experiment on. Analyses such as `loopsOf` take its `ir`. */
export class Workbench {
  readonly ir: Ir;
  private readonly registry: PassRegistry;
  /** Without validation any module can be looked at, so the few rules that passes need wait for the first run. */
  private unchecked: ModuleSource | undefined = undefined;

  /** Takes a binary or assembly text, and throws a `SpirvError` if it is invalid. */
  constructor(
    input: ModuleInput,
    private readonly options: WorkbenchOptions = {},
  ) {
    checkOptions("Workbench", options, WORKBENCH_SHAPE);
    const source = readModule(input, options);
    this.ir = decodeSource(source);
    this.registry = builtInPasses.with(...(options.passes ?? []));
    if (options.skipValidation) this.unchecked = source;
    else checkInput(this.ir, source, options);
  }

  /** Runs a pipeline, or flags such as "-O --merge-return". Tells whether anything changed. */
  run(pipeline: Pipeline | string, ...hooks: readonly Hook[]): boolean {
    const { registry } = this;
    checkFlagsOrSteps(pipeline);
    listOf(HOOK)(hooks, "Workbench.run: hooks");
    if (this.unchecked) checkInput(this.ir, this.unchecked, this.options);
    this.unchecked = undefined;
    const parsed = typeof pipeline === "string" ? parseFlags(pipeline, { registry }) : { pipeline, settings: {} };
    const settings: OptimizeSettings = { ...this.options, ...parsed.settings };
    const steps = pipelineWithSettings(parsed.pipeline, settings, registry);
    return runPipeline(this.ir, steps, { registry, hooks, options: passOptionsOf(settings) });
  }

  /** A copy of the module as it is now. It costs a few array copies, and can be restored any number of times. */
  snapshot(): Ir {
    return this.ir.clone();
  }

  restore(snapshot: Ir): void {
    checkIr("Workbench.restore", snapshot);
    this.ir.restore(snapshot);
  }

  metrics(): Metrics {
    return metricsOf(this.ir);
  }

  validate(): Diagnostic[] {
    return withOutputForm(this.ir, (output) => validateIr(output, this.options));
  }

  bytes(): Uint8Array {
    return outputBytes(this.ir, passOptionsOf(this.options).maxIdBound);
  }

  text(): string {
    return disassemble(this.bytes());
  }
}
