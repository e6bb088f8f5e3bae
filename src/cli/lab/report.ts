import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { decodeSource } from "../../format/read-module.js";
import { recordReport } from "../../lab/report/record.js";
import { reportPage, reportTable } from "../../lab/report/report-page.js";
import { readText } from "../files.js";
import { printDiagnostics } from "../messages.js";
import { mapInputs, readExperiment } from "./experiment.js";
import { type ExperimentFlags, experimentCommand } from "./options.js";
import { outputWriter } from "./outputs.js";
import { joinTables, printAsWarnings, printResult } from "./presentation.js";

export function addReportCommand(program: Command): void {
  experimentCommand(program, "report", "Run the FLAGs, and show what each pass did: as a table, and with -o as a page.")
    .option("-o, --output <FILE>", "write the page; for several modules, a folder of pages")
    .action(reportCommand);
}

async function reportCommand(flags: ExperimentFlags & { readonly output?: string }, command: Command): Promise<void> {
  // A report always validates after each pass.
  command.args = command.args.filter((word) => word !== "--validate-after-all");
  const experiment = await readExperiment(command, flags.loadPass);
  const { pipeline, registry, options, settings } = experiment;
  const write = flags.output === undefined ? undefined : outputWriter(experiment, flags.output, "html");
  const viewerScript = write ? readText(fileURLToPath(new URL("./report-viewer.js", import.meta.url))) : "";
  const results = await mapInputs(experiment, (source, input) => {
    const report = recordReport(decodeSource(source), pipeline, {
      title: input.name,
      registry,
      options,
      validation: settings,
      ignoreFaults: settings.skipValidation,
      onWarning: (warning) => printDiagnostics([warning], input.path),
    });
    write?.(input, reportPage(report, viewerScript));
    for (const { label, faults, error } of report.steps) {
      const place = label === "input" ? "" : `after ${label}: `;
      const placed = faults.map((fault) => ({ ...fault, message: place + fault.message }));
      printAsWarnings(placed, input.path);
      if (error === undefined) continue;
      printDiagnostics([{ severity: "error", code: "report/pass", message: error }], input.path);
      process.exitCode = 1;
    }
    const steps = report.steps.map(({ changes, ...step }) => ({ ...step, changed: changes.length > 0 }));
    return { json: { file: input.path, steps }, table: { ...reportTable(report), title: input.path } };
  });
  if (results.length === 0 || flags.output === "-") return;
  const tables = results.map(({ table }) => table);
  printResult(flags, { json: results.map(({ json }) => json), csv: joinTables("file", tables), text: tables });
}
