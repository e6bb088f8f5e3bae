import { parseOptions } from "../pipeline/option-table.js";
import { fail } from "../spirv/diagnostic.js";
import { quoted } from "../spirv/strings.js";
import { didYouMean } from "../spirv/suggest.js";
import { INFO_ROWS, type InfoRequest, printInfo } from "./help.js";
import { ABLATE } from "./lab/ablate.js";
import { CFG } from "./lab/cfg.js";
import { COMPARE } from "./lab/compare.js";
import { COST } from "./lab/cost.js";
import { EQUIV, EQUIV_STATUS } from "./lab/equiv.js";
import { MERGE } from "./lab/merge.js";
import { REDUCE } from "./lab/reduce.js";
import { REPORT } from "./lab/report.js";
import { RUN } from "./lab/run.js";
import { SEARCH } from "./lab/search.js";
import { runSubCommand, type SubCommand } from "./lab/sub-command.js";
import { reportingErrors, type Status } from "./messages.js";

const SUB_COMMANDS: readonly SubCommand<object>[] = [
  RUN,
  EQUIV,
  REDUCE,
  COMPARE,
  SEARCH,
  MERGE,
  ABLATE,
  COST,
  REPORT,
  CFG,
];

const USAGE = `Usage: spirv-ts-lab COMMAND [ARGUMENT...]

Experiments with SPIR-V modules and pass pipelines. Each COMMAND has its own --help.`;

export async function labCommand(args: readonly string[]): Promise<Status> {
  const status = await reportingErrors(() => dispatch(args[0] === "help" ? [...args.slice(1), "--help"] : args));
  if (status === 0 || args[0] !== "equiv") return status;
  process.exitCode = EQUIV_STATUS.unknown;
  return 0;
}

async function dispatch(args: readonly string[]): Promise<0> {
  const command = SUB_COMMANDS.find(({ name }) => name === args[0]);
  if (command) {
    await runSubCommand(command, args.slice(1));
    return 0;
  }
  const request: InfoRequest = {};
  const [stray] = parseOptions(args.slice(0, 1), INFO_ROWS, request);
  const names = SUB_COMMANDS.map(({ name }) => name);
  const choice = `; choose one of ${names.join(", ")}`;
  if (stray !== undefined)
    fail("usage/command", `there is no command ${quoted(stray)}${didYouMean(stray, names) || choice}`);
  if (!request.info) fail("usage/command", `no command was given${choice}`);
  return printInfo(request, "spirv-ts-lab", USAGE, [
    { title: "Commands", rows: SUB_COMMANDS.map(({ name, summary }) => ({ flags: [name], summary })) },
    { title: "Options", rows: INFO_ROWS },
  ]);
}
