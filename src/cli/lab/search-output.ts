import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import type { LogSetup } from "../../lab/search/log.js";
import type { SearchResult } from "../../lab/search/search.js";
import { searchPage } from "../../lab/search/search-page.js";
import { replayConfig, summarize, summaryTable } from "../../lab/search/summary.js";
import { formatNumber } from "../../lab/table.js";
import { printable } from "../../spirv/strings.js";
import { attempt, writeOutput } from "../files.js";
import { type FormatFlags, printResult, warn } from "./presentation.js";

export interface SearchOutputFlags extends FormatFlags {
  readonly best?: string;
  readonly html?: string;
}

export function withSearchOutputs(command: Command): Command {
  return command
    .option("--best <FILE>", "write the best order as a file for -Oconfig")
    .option("-o, --html <FILE>", "write a page with charts of the search");
}

/** A mistyped path should show before a long run, not after it. */
export function checkSearchOutputs({ best, html }: SearchOutputFlags): void {
  for (const path of [best, html]) {
    if (path !== undefined) attempt("write", path, () => accessSync(dirname(path), constants.F_OK));
  }
}

export function writeSearchOutputs(
  flags: SearchOutputFlags,
  title: string,
  setup: LogSetup,
  result: Omit<SearchResult, "rejections">,
): void {
  const summary = summarize(setup, result);
  const { failures, firstFailure, points } = result.standings;
  if (firstFailure)
    warn("search/failed", `${failures} trials failed; trial ${firstFailure.index}: ${firstFailure.error}`);
  if (flags.best !== undefined) writeOutput(flags.best, replayConfig(setup, result.best.trial.pipeline));
  if (flags.html !== undefined) writeOutput(flags.html, searchPage(title, summary, points));

  const { trials, strategy, objective, seconds, best } = summary;
  const heldOut = result.best.heldOut.length > 0 ? `; modules held out: ${result.best.heldOut.length}` : "";
  const heading = `${formatNumber(trials)} trials of ${strategy} search by ${objective} in ${formatNumber(seconds)} s`;
  const table = { ...summaryTable(summary), title: heading + heldOut };
  printResult(flags, { json: summary, csv: table, text: [table, `best: ${printable(best.flags.join(" "))}`] });
}
