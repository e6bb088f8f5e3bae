import { fail } from "../spirv/diagnostic.js";
import { optimizeBatch } from "./batch.js";
import { FileOptimizer } from "./file-optimizer.js";
import { isFolder } from "./files.js";
import { printInfo } from "./help.js";
import type { Host } from "./host.js";
import { printError, type Status } from "./messages.js";
import { OPT_USAGE, optHelpSections, parseOptArguments, passFilesIn } from "./opt-arguments.js";
import { convertFile, soleInput } from "./single-file.js";
import { isTerminal, STDOUT } from "./streams.js";

export async function optimizeCommand(args: readonly string[], host: Host): Promise<Status> {
  const loaded = await host.loadPasses(passFilesIn(args));
  const request = parseOptArguments(args, loaded);
  const { files, inputs } = request;
  if (files.info) return printInfo(files, "spirv-ts-opt", OPT_USAGE, optHelpSections(loaded));
  if (files.outDir !== undefined) return optimizeBatch(request, files.outDir, loaded, host);

  const hint = "; use --out-dir for many files, and put = before a pass's optional argument";
  const input = soleInput(inputs, hint);
  if (isFolder(input)) fail("usage/inputs", `${input} is a folder; use --out-dir to optimize the modules in it`);
  files.emit ??= files.output === undefined && isTerminal(STDOUT) ? "text" : "binary";
  const optimizer = new FileOptimizer(request, loaded, printError);
  return convertFile(input, files.output ?? "-", (bytes) => optimizer.convert(input, bytes));
}
