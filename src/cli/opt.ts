import { fail } from "../spirv/diagnostic.js";
import { optimizeBatch } from "./batch.js";
import { type Job, optimizeFile } from "./file-optimizer.js";
import { holdsText, isFolder } from "./files.js";
import { printInfo } from "./help.js";
import type { Host } from "./host.js";
import { optimizeLinkedStages } from "./linked-stages.js";
import { printError, type Status } from "./messages.js";
import {
  type FileSettings,
  OPT_USAGE,
  type OptRequest,
  optHelpSections,
  parseOptArguments,
  passFilesIn,
} from "./opt-arguments.js";
import { convertFile, refuseBinaryAsText, soleInput } from "./single-file.js";
import { isTerminal, STDOUT } from "./streams.js";

export async function optimizeCommand(args: readonly string[], host?: Host): Promise<Status> {
  const passFiles = passFilesIn(args);
  const loaded = host && passFiles.length > 0 ? await host.loadPasses(passFiles) : [];
  const request = parseOptArguments(args, loaded);
  const { files } = request;
  if (files.info) return printInfo(files, "spirv-ts-opt", OPT_USAGE, optHelpSections(loaded));
  if (host && (await didBuildTask(args, files, host))) return 0;
  if (files.linkStages) return optimizeLinkedStages(request, loaded);
  if (files.outDir !== undefined) return optimizeBatch(request, files.outDir, loaded, host);
  const job = soleJob(request);
  return convertFile(job.path, files.output ?? "-", (input) => optimizeFile({ ...job, input }, loaded, printError));
}

/** Carries out the flags that serve a build and optimize nothing themselves, and tells whether there was one. */
async function didBuildTask(args: readonly string[], files: FileSettings, host: Host): Promise<boolean> {
  const expectAlone = (flag: string, words: number): void => {
    if (args.length > words) fail("usage/argument", `${flag} takes no other flag or file`);
  };
  if (files.makeClient !== undefined) {
    expectAlone("--make-client", args[0] === "--make-client" ? 2 : 1);
    await host.makeClient(files.makeClient);
  } else if (files.stopServer) {
    expectAlone("--stop-server", 1);
    await host.stopServers();
  } else if (files.persistentWorker) await host.serveBazel(args.filter((arg) => arg !== "--persistent_worker"));
  else return false;
  return true;
}

/** The work of a command line without `--out-dir`. */
export function soleJob(request: OptRequest): Job {
  const { emit, output } = request.files;
  const path = soleInput(request.inputs, "; use --out-dir for many files, and put = before a pass's optional argument");
  if (isFolder(path)) fail("usage/inputs", `${path} is a folder; use --out-dir to optimize the modules in it`);
  if (emit === "binary" && output !== undefined) refuseBinaryAsText(output);
  const asText = emit ? emit === "text" : output === undefined ? isTerminal(STDOUT) : holdsText(output);
  return { request, path, asText };
}
