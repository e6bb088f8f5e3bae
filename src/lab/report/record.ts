import { instructionPrinter } from "../../format/instruction-printer.js";
import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { forEachInModule } from "../../ir/traversal.js";
import { liftDebugInfo } from "../../passes/debug/lift.js";
import { lowerDebugInfo } from "../../passes/debug/lower.js";
import { PassTimer } from "../../pipeline/hooks.js";
import { requireLegal } from "../../pipeline/legal-result.js";
import { flagOf, type Pipeline, passStepsOf } from "../../pipeline/pipeline.js";
import { type Hook, type PassRun, type RunSettings, resolveStep, runPipeline } from "../../pipeline/runner.js";
import { type OptimizeSettings, passOptionsOf } from "../../pipeline/settings.js";
import { messageOf } from "../../spirv/diagnostic.js";
import { Op } from "../../spirv/enums.js";
import { hasResult } from "../../spirv/opcodes.js";
import { OpName } from "../../spirv/operand-names.js";
import type { ValidateOptions } from "../../validate/options.js";
import { soundnessFaults } from "../../validate/soundness.js";
import { validateIr } from "../../validate/validate.js";
import { LineTable, ModuleDescriber } from "../graph/describe.js";
import { codeOf, type FunctionGraph } from "../graph/model.js";
import { type LineFilter, sourceTextFilter, withoutSourceText } from "../graph/source-text.js";
import { metricsOf } from "../metrics.js";
import { type Change, isFaulty, type Report, type ReportStep } from "./data.js";
import { orderText } from "./order-text.js";

export const TIMING_RUNS = 3;

export interface ReportSettings extends Pick<RunSettings, "options" | "registry" | "onWarning" | "passLimit"> {
  readonly title?: string;
  /** How the page names the order: by default, the pipeline's flags. */
  readonly order?: string;
  /** Keep the shader's source, comments and macros, where the module carries them. */
  readonly sourceText?: boolean;
  /** Called before each pass: once as it is recorded, and again in each run that times it. */
  readonly onProgress?: (stage: "recording" | "timing", run: PassRun) => void;
  readonly validation?: ValidateOptions;
  /** Go on with the pipeline even when the module is invalid, unless a pass might then never end. */
  readonly ignoreFaults?: boolean;
  /** End with a failed step if the result still needs legalization. */
  readonly requireLegal?: boolean;
}

/** What the optimizer's settings mean for a report. The pipeline already has the loop that `converge` asks for. */
export function reportSettings(pipeline: Pipeline, settings: OptimizeSettings): ReportSettings {
  return {
    order: orderText(pipeline, { ...settings, converge: undefined }),
    options: passOptionsOf(settings),
    validation: settings,
    ignoreFaults: settings.skipValidation,
    requireLegal: settings.requireLegal,
    passLimit: settings.passLimit,
  };
}

/** Runs a pipeline on a module in place, and records each step. It stops at a fault, which the last step then shows. */
export function recordReport(ir: Ir, pipeline: Pipeline, settings: ReportSettings = {}): Report {
  for (const step of passStepsOf(pipeline)) resolveStep(step, settings.registry);
  const { title = "module", order = orderText(pipeline), options, registry, onWarning, passLimit } = settings;
  const [input, recorder, firstNewId] = [ir.clone(), new Recorder(ir, settings), ir.header.bound];
  try {
    recorder.recordInput();
    runPipeline(ir, pipeline, { options, registry, onWarning, passLimit, hooks: [recorder] });
    if (settings.requireLegal && passLimit === undefined) recorder.requireLegal();
  } catch (error) {
    if (!(error instanceof StopAtFault)) recorder.recordFailure(error);
  }
  const { versions, table } = recorder;
  const steps = recorder.steps.some(isFaulty)
    ? recorder.steps
    : withWarmTimes(recorder.steps, input, pipeline, settings);
  input.dispose();
  return { title, order, hasSourceText: settings.sourceText ?? false, firstNewId, steps, versions, lines: table.lines };
}

/** The first run of a pass mostly measures the JavaScript compiler, so each step gets the least of several. */
function withWarmTimes(
  steps: readonly ReportStep[],
  input: Ir,
  pipeline: Pipeline,
  { options, registry, passLimit, onProgress }: ReportSettings,
): ReportStep[] {
  const progress: Hook = { before: (run) => onProgress?.("timing", run) };
  const runs = Array.from({ length: TIMING_RUNS }, () => {
    const [ir, timer] = [input.clone(), new PassTimer()];
    runPipeline(ir, pipeline, { options, registry, passLimit, hooks: [progress, timer] });
    ir.dispose();
    return timer.measurements;
  });
  let position = 0;
  return steps.map((step) => {
    if (!step.label.startsWith("--")) return step;
    const index = position++;
    return { ...step, milliseconds: Math.min(...runs.map((run) => (run[index] ?? step).milliseconds)) };
  });
}

class StopAtFault extends Error {}

class Recorder implements Hook {
  readonly steps: ReportStep[] = [];
  readonly versions: FunctionGraph[] = [];
  readonly table = new LineTable();
  /** The latest version of each function, by its handle; the declarations count as handle 0. */
  private latest = new Map<number, number>();
  private readonly givenIds = new Map<Inst, number>();
  private readonly givenNames = new Map<Inst, string>();
  private readonly filter: LineFilter;
  private nextId = 0;
  private running: { readonly label: string; readonly start: number } | undefined = undefined;

  constructor(
    private readonly ir: Ir,
    private readonly settings: ReportSettings,
  ) {
    this.filter = settings.sourceText ? (_ir, _inst, line) => line : sourceTextFilter(ir);
  }

  recordInput(): void {
    // Only a valid module can have its debug instructions lifted, which keeps them out of every later diff.
    if (this.settings.ignoreFaults || validateIr(this.ir, this.settings.validation).length === 0)
      liftDebugInfo(this.ir);
    this.record("input", 0);
  }

  before(run: PassRun): void {
    this.settings.onProgress?.("recording", run);
    this.running = { label: flagOf(run.step), start: performance.now() };
  }

  after({ step }: PassRun, changed: boolean): void {
    const milliseconds = performance.now() - (this.running?.start ?? 0);
    if (changed) this.record(flagOf(step), milliseconds);
    else this.recordNoChange({ label: flagOf(step), milliseconds });
  }

  restored(): void {
    // Handles that the undone round made will be used again, for other instructions.
    for (const inst of this.givenNames.keys()) if (inst >= this.ir.handleBound) this.givenNames.delete(inst);
    this.record("undo", 0);
  }

  requireLegal(): void {
    this.running = { label: "--require-legal", start: performance.now() };
    requireLegal(this.ir, this.settings.validation ?? {});
  }

  recordFailure(error: unknown): void {
    if (!this.running) throw error;
    const { label, start } = this.running;
    this.recordNoChange({ label, milliseconds: performance.now() - start, error: messageOf(error) });
  }

  private recordNoChange(step: Pick<ReportStep, "label" | "milliseconds" | "error">): void {
    this.steps.push({ ...this.steps[this.steps.length - 1], changes: [], faults: [], ...step });
  }

  private record(label: string, milliseconds: number): void {
    const copy = this.withLastingIds();
    this.keepNames(copy);
    const changes = this.compare(copy);
    lowerDebugInfo(copy);
    const found = validateIr(copy, this.settings.validation);
    const faults = this.settings.sourceText ? found : found.map(withoutSourceText);
    this.steps.push({ label, milliseconds, ...metricsOf(copy), changes, faults });
    const mustStop = faults.length > 0 && (!this.settings.ignoreFaults || soundnessFaults(copy).length > 0);
    copy.dispose();
    if (mustStop) throw new StopAtFault();
  }

  /** The encoder would number new results afresh after each pass, and every diff would be full of that. */
  private withLastingIds(): Ir {
    const copy = this.ir.clone();
    this.nextId = Math.max(this.nextId, copy.header.bound);
    forEachInModule(copy, (inst) => {
      if (!hasResult(copy.op(inst)) || copy.inputId(inst) !== 0) return;
      const id = this.givenIds.get(inst) ?? this.nextId++;
      this.givenIds.set(inst, id);
      copy.setInputId(inst, id);
    });
    copy.header.bound = Math.max(copy.header.bound, this.givenIds.size > 0 ? this.nextId : 0);
    return copy;
  }

  /** Of two results with the same OpName, the second is printed with a suffix. It keeps that when the first goes. */
  private keepNames(copy: Ir): void {
    const named = copy
      .children(Section.Names)
      .filter((inst) => copy.op(inst) === Op.Name)
      .map((inst) => copy.operand(inst, OpName.Target))
      .filter((inst) => copy.op(inst) !== Op.Function && copy.op(inst) !== Op.Label);
    const known = named.filter((inst) => this.givenNames.has(inst));
    copy.names.inText = new Map([
      ...copy.names.inText,
      ...known.map((inst) => [inst, this.givenNames.get(inst) ?? ""] as const),
    ]);
    if (known.length === named.length) return;
    const print = instructionPrinter(copy);
    for (const inst of named) this.givenNames.set(inst, print(inst).split(" ", 1)[0].slice(1));
  }

  private compare(copy: Ir): Change[] {
    const describer = new ModuleDescriber(copy, this.table, this.filter);
    const graphs = new Map<number, FunctionGraph>(copy.functions().map((fn) => [fn, describer.function(fn)]));
    graphs.set(0, describer.declarations());
    const [changes, previous] = [[] as Change[], this.latest];
    this.latest = new Map();
    for (const [handle, graph] of graphs) {
      const before = previous.get(handle);
      const isSame = before !== undefined && codeOf(this.versions[before]).join() === codeOf(graph).join();
      const after = isSame ? before : this.versions.push(graph) - 1;
      this.latest.set(handle, after);
      if (!isSame) changes.push({ before, after });
    }
    for (const [handle, before] of previous) if (!graphs.has(handle)) changes.push({ before });
    return changes;
  }
}
