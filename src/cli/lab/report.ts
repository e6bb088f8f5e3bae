import { fileURLToPath } from "node:url";
import { decodeSource } from "../../format/read-module.js";
import { ORDER_NAMES, type Report } from "../../lab/report/data.js";
import { recordReport, reportSettings } from "../../lab/report/record.js";
import { reportPage, reportTable } from "../../lab/report/report-page.js";
import { pipelineWithSettings } from "../../lab/settings.js";
import { splitConfig } from "../../pipeline/config-text.js";
import { type ParsedFlags, parseFlags } from "../../pipeline/flags.js";
import { switchRow, valueRow } from "../../pipeline/option-table.js";
import { settingFlags } from "../../pipeline/settings.js";
import { readText } from "../files.js";
import { printDiagnostics } from "../messages.js";
import { readConfig } from "../opt-arguments.js";
import { type Experiment, mapInputs, readExperiment } from "./experiment.js";
import { COMMON_ROWS, EXPERIMENT, type ExperimentFlags } from "./options.js";
import { outputWriter } from "./outputs.js";
import { joinTables, printAsWarnings, printResult } from "./presentation.js";
import type { CommandLine, SubCommand } from "./sub-command.js";

interface ReportFlags extends ExperimentFlags {
  readonly output?: string;
  readonly against?: string;
  readonly sourceText?: boolean;
}

export const REPORT: SubCommand<ReportFlags> = {
  ...EXPERIMENT,
  name: "report",
  summary: "Run the FLAGs, and show what each pass did: as a table, and with -o as a page.",
  rows: [
    valueRow("-o --output FILE", "output", "Write the page; for several modules, a folder of pages."),
    {
      ...valueRow(
        "--against FLAGS",
        "against",
        "Set a second order beside the first, with the same settings and its own.",
      ),
      takesFlags: true,
    },
    switchRow("--source-text", "sourceText", "Keep the shader's source and comments, where the module carries them."),
    { flags: ["--validate-after-all"], summary: "Validate after each pass, as a report always does.", apply() {} },
    ...COMMON_ROWS,
  ],
  defaults: {},
  run: reportCommand,
};

async function reportCommand(flags: ReportFlags, line: CommandLine): Promise<void> {
  const experiment = readExperiment(line);
  const orders = [experiment, ...(flags.against === undefined ? [] : [secondOrder(experiment, flags.against)])];
  const write = flags.output === undefined ? undefined : outputWriter(experiment, flags.output, "html");
  const viewerScript = write ? readText(fileURLToPath(new URL("./report-viewer.js", import.meta.url))) : "";
  const results = await mapInputs(experiment, (source, input) => {
    const reports = orders.map(({ pipeline, settings }) =>
      recordReport(decodeSource(source), pipeline, {
        ...reportSettings(pipeline, settings),
        title: input.name,
        registry: experiment.registry,
        sourceText: flags.sourceText,
        onWarning: (warning) => printDiagnostics([warning], input.path),
      }),
    );
    write?.(input, reportPage(reports[0], viewerScript, reports[1]));
    const titles = reports.map((_, at) => (reports.length > 1 ? `${input.path} (${ORDER_NAMES[at]})` : input.path));
    for (const [at, report] of reports.entries()) printFaults(report, titles[at]);
    const [steps, against] = reports.map((report) =>
      report.steps.map(({ changes, ...step }) => ({ ...step, changed: changes.length > 0 })),
    );
    const tables = reports.map((report, at) => ({ ...reportTable(report), title: titles[at] }));
    return { json: { file: input.path, steps, against }, tables };
  });
  if (results.length === 0 || flags.output === "-") return;
  const tables = results.flatMap((result) => result.tables);
  printResult(flags, { json: results.map(({ json }) => json), csv: joinTables("file", tables), text: tables });
}

function secondOrder({ registry, settings: shared }: Experiment, flags: string): ParsedFlags {
  // These belong to the passes of the first order.
  const words = [
    ...settingFlags({ ...shared, converge: undefined, skipPasses: undefined, requireLegal: undefined }),
    ...splitConfig(flags).map(({ text }) => text),
  ];
  const { pipeline, settings } = parseFlags(words, { registry, readConfig });
  return { pipeline: pipelineWithSettings(pipeline, settings, registry), settings };
}

function printFaults({ steps }: Report, title: string): void {
  for (const { label, faults, error } of steps) {
    const place = label === "input" ? "" : `after ${label}: `;
    const placed = faults.map((fault) => ({ ...fault, message: place + fault.message }));
    printAsWarnings(placed, title);
    if (error === undefined) continue;
    printDiagnostics([{ severity: "error", code: "report/pass", message: error }], title);
    process.exitCode = 1;
  }
}
