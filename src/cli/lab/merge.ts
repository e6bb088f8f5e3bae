import { LogMerger } from "../../lab/search/merge.js";
import { describeRejection } from "../../lab/search/summary.js";
import { fail } from "../../spirv/diagnostic.js";
import { COMMON_ROWS, type ExperimentFlags } from "./options.js";
import { checkOutputs } from "./outputs.js";
import { warn } from "./presentation.js";
import { readLog } from "./search-log.js";
import { SEARCH_OUTPUT_ROWS, type SearchOutputFlags, writeSearchOutputs } from "./search-output.js";
import type { CommandLine, SubCommand } from "./sub-command.js";

type MergeFlags = ExperimentFlags & SearchOutputFlags;

export const MERGE: SubCommand<MergeFlags> = {
  name: "merge",
  summary: "Give the result of a search from the logs of its shards, as written by search --log.",
  usage: "LOG...",
  rows: [...SEARCH_OUTPUT_ROWS, ...COMMON_ROWS],
  defaults: {},
  run: mergeCommand,
};

async function mergeCommand(flags: MergeFlags, { operands: paths, registry }: CommandLine): Promise<void> {
  if (paths.length === 0) fail("usage/inputs", "merge needs at least one log");
  checkOutputs([flags.best, flags.html], [...paths, ...(flags.loadPass ?? [])]);
  const merger = new LogMerger();
  for (const path of paths) readLog(path, merger);
  const { setup, shards } = merger;
  const result = merger.result(registry);
  for (const rejection of result.rejections) warn("search/rejected", describeRejection(rejection));
  const expected = Number([...shards][0].split("/")[1]);
  if (shards.size < expected) warn("log/shards", `these logs hold only ${shards.size} of ${expected} shards`);
  writeSearchOutputs(flags, paths.length === 1 ? paths[0] : `${paths.length} logs`, setup, result);
}
