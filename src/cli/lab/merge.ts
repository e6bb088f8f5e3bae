import type { Command } from "commander";
import { LogMerger } from "../../lab/search/merge.js";
import { resultFromStandings } from "../../lab/search/summary.js";
import { loadRegistry } from "./experiment.js";
import { type ExperimentFlags, withCommonOptions } from "./options.js";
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
  const merger = new LogMerger();
  for (const path of paths) readLog(path, merger);
  const { setup, shards } = merger;
  const result = resultFromStandings(setup, merger.standings(await loadRegistry(flags.loadPass)));
  const expected = Number([...shards][0].split("/")[1]);
  if (shards.size < expected) warn("log/shards", `these logs hold only ${shards.size} of ${expected} shards`);
  writeSearchOutputs(flags, paths.length === 1 ? paths[0] : `${paths.length} logs`, setup, result);
}
