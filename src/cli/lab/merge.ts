import type { Command } from "commander";
import { LogMerger } from "../../lab/search/merge.js";
import { describeRejection } from "../../lab/search/summary.js";
import { loadRegistry } from "./experiment.js";
import { type ExperimentFlags, withCommonOptions } from "./options.js";
import { checkOutputs } from "./outputs.js";
import { warn } from "./presentation.js";
import { readLog } from "./search-log.js";
import { type SearchOutputFlags, withSearchOutputs, writeSearchOutputs } from "./search-output.js";

export function addMergeCommand(program: Command): void {
  const command = program
    .command("merge")
    .description("Give the result of a search from the logs of its shards.")
    .argument("<LOG...>", "files written by search --log");
  withSearchOutputs(withCommonOptions(command)).action(mergeCommand);
}

async function mergeCommand(paths: readonly string[], flags: ExperimentFlags & SearchOutputFlags): Promise<void> {
  checkOutputs([flags.best, flags.html], [...paths, ...(flags.loadPass ?? [])]);
  const merger = new LogMerger();
  for (const path of paths) readLog(path, merger);
  const { setup, shards } = merger;
  const result = merger.result(await loadRegistry(flags.loadPass));
  for (const rejection of result.rejections) warn("search/rejected", describeRejection(rejection));
  const expected = Number([...shards][0].split("/")[1]);
  if (shards.size < expected) warn("log/shards", `these logs hold only ${shards.size} of ${expected} shards`);
  writeSearchOutputs(flags, paths.length === 1 ? paths[0] : `${paths.length} logs`, setup, result);
}
