import type { Command } from "commander";
import { decodeSource, type ModuleSource, readModule } from "../../format/read-module.js";
import type { Subject } from "../../lab/evaluator.js";
import type { Objective } from "../../lab/objectives.js";
import { checkInput, pipelineWithSettings } from "../../lab/settings.js";
import type { PassOptions } from "../../passes/pass.js";
import { builtInPasses, type PassRegistry } from "../../passes/registry.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { type OptimizeSettings, passOptionsOf } from "../../pipeline/settings.js";
import { fail } from "../../spirv/diagnostic.js";
import { collectInputs, type InputFile, readInput } from "../files.js";
import { loadPasses } from "../load-passes.js";
import { diagnosticsOf, printDiagnostics } from "../messages.js";
import { readOptimizerFlags } from "./module-flags.js";

/** What the optimizer's own flags, and the operands among them, ask of a sub-command. */
export interface Experiment {
  readonly operands: readonly string[];
  readonly inputs: readonly InputFile[];
  readonly pipeline: Pipeline;
  readonly settings: OptimizeSettings;
  readonly options: PassOptions;
  readonly registry: PassRegistry;
}

export async function loadRegistry(passFiles: readonly string[] = []): Promise<PassRegistry> {
  return builtInPasses.with(...(await loadPasses(passFiles)));
}

export async function readExperiment(command: Command, passFiles?: readonly string[]): Promise<Experiment> {
  const registry = await loadRegistry(passFiles);
  const { operands, settings, pipeline: written } = readOptimizerFlags(command, registry);
  if (operands.length === 0) fail("usage/inputs", `${command.name()} needs a module or a folder`);
  const pipeline = pipelineWithSettings(written, settings);
  return { operands, inputs: collectInputs(operands), pipeline, settings, options: passOptionsOf(settings), registry };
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
  return mapInputs(experiment, (source, { name }) => {
    const ir = decodeSource(source);
    checkInput(ir, source, experiment.settings);
    objective?.scorerFor?.(ir);
    ir.dispose();
    return { name, bytes: source.bytes };
  });
}
