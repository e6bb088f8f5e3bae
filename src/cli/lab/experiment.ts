import { decodeSource, type ModuleSource, readModule } from "../../format/read-module.js";
import type { Subject } from "../../lab/evaluator.js";
import type { Objective } from "../../lab/objectives.js";
import { checkInput, pipelineWithSettings } from "../../lab/settings.js";
import { type NamedPipeline, optimizingRecipes } from "../../lab/space.js";
import type { PassOptions } from "../../passes/pass.js";
import { builtInPasses, type PassRegistry } from "../../passes/registry.js";
import { type PassStep, type Pipeline, passStepsOf } from "../../pipeline/pipeline.js";
import { type OptimizeSettings, passOptionsOf } from "../../pipeline/settings.js";
import { withoutPasses } from "../../pipeline/skip-passes.js";
import { fail } from "../../spirv/diagnostic.js";
import { pickOptions } from "../../spirv/shape.js";
import { VALIDATE_SHAPE, type ValidateOptions } from "../../validate/options.js";
import { collectInputs, type InputFile, readInput } from "../files.js";
import { loadPasses } from "../load-passes.js";
import { diagnosticsOf, printDiagnostics } from "../messages.js";
import type { CommandLine } from "./sub-command.js";

/** What the optimizer's own flags, and the operands among them, ask of a sub-command. */
export interface Experiment {
  readonly operands: readonly string[];
  readonly inputs: readonly InputFile[];
  /** The files that no output may replace: the modules, and those of passes. */
  readonly sources: readonly string[];
  /** Whether the flags name any pass, even if `--skip-pass` then leaves none. */
  readonly hasPasses: boolean;
  readonly pipeline: Pipeline;
  readonly settings: OptimizeSettings;
  readonly options: PassOptions;
  readonly validation: ValidateOptions;
  readonly registry: PassRegistry;
}

export async function loadRegistry(passFiles: readonly string[] = []): Promise<PassRegistry> {
  return builtInPasses.with(...(await loadPasses(passFiles)));
}

export function readExperiment(line: CommandLine): Experiment {
  const { name, operands, settings, pipeline: written, passFiles, registry } = line;
  if (operands.length === 0) fail("usage/inputs", `${name} needs a module or a folder`);
  const pipeline = pipelineWithSettings(written, settings, registry);
  const inputs = collectInputs(operands);
  const sources = [...inputs.map(({ path }) => path), ...passFiles];
  const [options, validation] = [passOptionsOf(settings), pickOptions(settings, VALIDATE_SHAPE)];
  return {
    operands,
    inputs,
    sources,
    hasPasses: written.length > 0,
    pipeline,
    settings,
    options,
    validation,
    registry,
  };
}

/** The pipeline of the flags, or else the built-in recipes under their settings. */
export function givenOrRecipes({ hasPasses, pipeline, settings, registry }: Experiment): NamedPipeline[] {
  if (hasPasses) return [{ name: "start", pipeline }];
  return optimizingRecipes().map((each) => ({
    ...each,
    pipeline: pipelineWithSettings(each.pipeline, settings, registry),
  }));
}

export function withoutSkipped(steps: readonly PassStep[], { settings, registry }: Experiment): PassStep[] {
  return passStepsOf(withoutPasses(steps, settings.skipPasses ?? [], registry));
}

/** Calls `use` on each input. One that fails is reported, makes the exit status 1, and does not stop the rest. */
export async function mapInputs<Result>(
  { inputs, settings }: Experiment,
  use: (source: ModuleSource, input: InputFile) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const input of inputs) {
    try {
      results.push(await use(readModule(readInput(input.path), settings), input));
    } catch (error) {
      printDiagnostics(diagnosticsOf(error), input.path);
      process.exitCode = 1;
    }
  }
  return results;
}

/** The inputs that are valid, and that the objective can score. The others are reported. */
export function readSubjects(experiment: Experiment, objective?: Objective): Promise<Subject[]> {
  const names = experiment.inputs.map(({ name }) => name);
  const hasTwins = new Set(names).size < names.length;
  return mapInputs(experiment, (source, { name, path }) => {
    const ir = decodeSource(source);
    checkInput(ir, source, experiment.settings);
    objective?.scorerFor?.(ir);
    ir.dispose();
    return { name: hasTwins ? path : name, bytes: source.bytes };
  });
}
