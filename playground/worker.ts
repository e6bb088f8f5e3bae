// Runs the passes off the page's thread. The build puts this script into the page's own, as text.
import { optimize } from "../src/api.js";
import { loadModule } from "../src/format/read-module.js";
import { isFaulty, type Report } from "../src/lab/report/data.js";
import { recordReport, reportSettings, TIMING_RUNS } from "../src/lab/report/record.js";
import { pipelineWithSettings } from "../src/lab/settings.js";
import { parseFlags } from "../src/pipeline/flags.js";
import { flagOf } from "../src/pipeline/pipeline.js";
import type { PassRun } from "../src/pipeline/runner.js";
import { messageOf, SpirvError } from "../src/spirv/diagnostic.js";
import { formatDiagnostic } from "../src/validate/render.js";
import type { Job, Outcome, Reply } from "./job.js";

/** Recording takes about as long as this many plain runs of the pipeline. */
const RECORDING_WEIGHT = 8;

function reply(message: Reply): void {
  postMessage(message);
}

/** The first run counts the passes, which the progress of the later ones is measured by. */
class ProgressMeter {
  private passes = 0;
  private done = 0;

  before({ position, step }: PassRun): void {
    this.passes = position;
    reply({ progress: { text: `Optimizing, pass ${position}: ${flagOf(step)}` } });
  }

  advance(stage: "recording" | "timing", { position, step }: PassRun): void {
    const fraction = this.done / (Math.max(this.passes, 1) * (RECORDING_WEIGHT + TIMING_RUNS));
    this.done += stage === "recording" ? RECORDING_WEIGHT : 1;
    const verb = stage === "recording" ? "Recording" : "Timing";
    reply({ progress: { text: `${verb} pass ${position} of ${this.passes}: ${flagOf(step)}`, fraction } });
  }
}

function outcomeOf({ input, flags, sourceText }: Job): Outcome {
  const [errors, messages, meter] = [new Set<string>(), [] as string[], new ProgressMeter()];
  const file = input.name;
  const attempt = <Result>(work: () => Result): Result | undefined => {
    try {
      return work();
    } catch (error) {
      if (error instanceof SpirvError)
        for (const each of error.diagnostics) errors.add(formatDiagnostic(each, { file }));
      else errors.add(`${file}: ${messageOf(error)}`);
      return undefined;
    }
  };
  // The module comes from the optimizer itself, so it is the one that the command would write, or refuse to.
  const module = attempt(() =>
    optimize(input.bytes, {
      flags,
      hooks: [{ before: (run) => meter.before(run) }],
      onWarning: (warning) => messages.push(formatDiagnostic(warning, { file })),
      print: (text) => messages.push(text.trimEnd()),
    }),
  );
  const { pipeline: written, settings } = parseFlags(flags);
  const pipeline = pipelineWithSettings(written, { converge: settings.converge, skipPasses: settings.skipPasses });
  const report = attempt((): Report => {
    const ir = loadModule(input.bytes, { targetEnv: settings.targetEnv });
    const onProgress = meter.advance.bind(meter);
    return recordReport(ir, pipeline, {
      ...reportSettings(pipeline, settings),
      order: flags.replace(/\s+/g, " ").trim(),
      title: file,
      sourceText,
      onProgress,
    });
  });
  const broken = module && !settings.skipValidation ? report?.steps.find(isFaulty) : undefined;
  if (broken) errors.add(`${file}: the module is invalid after ${broken.label}`);
  return { report, module: broken ? undefined : module, errors: [...errors], messages };
}

addEventListener("message", ({ data }: MessageEvent<Job>) => reply({ outcome: outcomeOf(data) }));
