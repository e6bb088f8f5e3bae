import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { expandArgumentFiles } from "../argument-files.js";
import type { Job } from "../file-optimizer.js";
import { identityOf, readInput, writeOutput } from "../files.js";
import { needsHost } from "../host.js";
import { soleJob } from "../opt.js";
import { parseOptArguments, readConfig } from "../opt-arguments.js";
import { JobPool } from "../pool.js";
import { destinationOf } from "../replace-file.js";
import { SLOT_COUNT } from "./endpoint.js";
import { Turns } from "./turns.js";

/** A command line of spirv-ts-opt that another process would have run. */
export interface Call {
  readonly args: readonly string[];
  readonly folder: string;
  readonly umask?: number;
  /** Aborted when the caller no longer wants the output. */
  readonly signal: AbortSignal;
  /** The last word before the output is written. */
  mayWrite?(messages: string, replacesInput: boolean): boolean;
}

/**
 * Serves the calls that a build makes by the thousand: one ordinary file to another, with success. For any other it
 * does nothing, and the caller runs the plain command, whose messages, streams and loaded code are right by definition.
 * Files are read and written on the main thread, which alone can take on a caller's folder and umask.
 */
export class WarmOptimizer {
  private readonly pool = new JobPool(1, SLOT_COUNT);
  private readonly turns = new Turns(availableParallelism());

  /** The messages of a call whose output has been written, or undefined if it needs the plain command. */
  async serve(call: Call): Promise<string | undefined> {
    const job = asCaller(call, () => jobOf(call.args));
    const path = job?.request.files.output;
    if (!job || path === undefined) return undefined;
    const { output, messages } = await this.turns.take(() => this.pool.run(job, call.signal));
    if (output === undefined || call.signal.aborted) return undefined;
    return asCaller(call, () => {
      if (!isOrdinaryOutput(path)) return undefined;
      if (call.mayWrite?.(messages, identityOf(path) === identityOf(job.path)) === false) return undefined;
      writeOutput(path, output);
      return messages;
    });
  }
}

/** Undefined if `work` fails: the plain command will fail too, and say why. */
function asCaller<Result>({ folder, umask }: Call, work: () => Result | undefined): Result | undefined {
  const home = process.cwd();
  const ownMask = umask === undefined ? undefined : process.umask(umask);
  try {
    process.chdir(folder);
    return work();
  } catch {
    return undefined;
  } finally {
    process.chdir(home);
    if (ownMask !== undefined) process.umask(ownMask);
  }
}

function jobOf(words: readonly string[]): Job | undefined {
  const args = expandArgumentFiles(words, (path) => readConfig(ordinary(path)));
  if (needsHost(args)) return undefined;
  const request = parseOptArguments(args, [], ordinary);
  const { info, outDir, linkStages, output, reproducer: _, ...rest } = request.files;
  if (info || linkStages || outDir !== undefined || output === undefined || !isOrdinaryOutput(output)) return undefined;
  // A failure is left to the plain command, and so is its reproducer.
  const job = soleJob({ ...request, files: { ...rest, output } });
  return { ...job, input: readInput(ordinary(job.path)) };
}

/** Throws for a stream, which is the caller's own and can be read only once. */
function ordinary(path: string): string {
  if (path !== "-" && destinationOf(path).descriptor === undefined && statSync(path).isFile()) return path;
  throw new Error(`${path} is not an ordinary file`);
}

function isOrdinaryOutput(path: string): boolean {
  if (path === "-" || path === "/dev/null") return path !== "-";
  const destination = destinationOf(path);
  return destination.descriptor === undefined && (destination.old?.isFile() ?? true);
}
