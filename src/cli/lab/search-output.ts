import type { LogSetup } from "../../lab/search/log.js";
import type { SearchResult } from "../../lab/search/search.js";
import { searchPage } from "../../lab/search/search-page.js";
import { checkSummary, replayConfig, summarize, summaryTable } from "../../lab/search/summary.js";
import { formatNumber } from "../../lab/table.js";
import { valueRow } from "../../pipeline/option-table.js";
import { printable } from "../../spirv/strings.js";
import { shellCommand } from "../reproducer.js";
import type { ExperimentFlags } from "./options.js";
import { writeThenPrint } from "./outputs.js";
import { printResult, warn } from "./presentation.js";

export interface SearchOutputFlags extends ExperimentFlags {
  readonly best?: string;
  readonly html?: string;
}

export const SEARCH_OUTPUT_ROWS = [
  valueRow("--best FILE", "best", "Write the best order as a file for -Oconfig."),
  valueRow("-o --html FILE", "html", "Write a page with charts of the search."),
];

export function writeSearchOutputs(
  flags: SearchOutputFlags,
  title: string,
  setup: LogSetup,
  result: SearchResult,
): void {
  const summary = summarize(setup, result);
  const { failures, firstFailure, points } = result.standings;
  if (firstFailure)
    warn("search/failed", `${failures} trials failed; trial ${firstFailure.index}: ${firstFailure.error}`);
  const gaps = result.check?.notChecked.length ?? 1;
  if (gaps > 0) warn("verify/not-checked", `the best order is ${checkSummary(result.check)}`);

  const { trials, strategy, objective, seconds, settings, best } = summary;
  const heldOut = result.best.heldOut.length > 0 ? `; modules held out: ${result.best.heldOut.length}` : "";
  const heading = `${formatNumber(trials)} trials of ${strategy} search by ${objective} in ${formatNumber(seconds)} s`;
  const table = { ...summaryTable(summary), title: heading + heldOut };
  const passFiles = (flags.loadPass ?? []).map((path) => `--load-pass=${path}`);
  const words = [...passFiles, ...settings, ...best.flags].map((word) => shellCommand([word]));
  const text = [table, `best: ${printable(words.join(" "))}\n${printable(checkSummary(result.check))}`];
  writeThenPrint(
    [
      [flags.best, () => replayConfig(setup, result)],
      [flags.html, () => searchPage(title, summary, points, words)],
    ],
    () => printResult(flags, { json: summary, csv: table, text }),
  );
}
