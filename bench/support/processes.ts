import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export interface TimedRun {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
  /** User and system time, of the process and all its threads. */
  readonly cpuSeconds: number;
  readonly wallSeconds: number;
}

export function findOnPath(program: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
}

/** The command line that starts one of this package's built commands. Benchmarks run from the repository's root. */
export function ourCommand(name: string): string[] {
  const script = resolve(JSON.parse(readFileSync("package.json", "utf8")).bin[name]);
  if (!existsSync(script)) throw new Error(`${script} is missing: run npm run build`);
  return [process.execPath, script];
}

/** Runs a command to its end. Node cannot read a child's CPU time, so bash's `time` does. */
export function timeCommand(command: readonly string[], cpuLimitSeconds = 600): TimedRun {
  const script = `ulimit -t ${cpuLimitSeconds}; TIMEFORMAT='%3U %3S %3R'; { time "$@" 2>&4; } 4>&2 2>&3`;
  // NODE_EXTRA_CA_CERTS would add the loading of certificates to Node's start-up.
  const env = { ...process.env, LC_ALL: "C", NODE_EXTRA_CA_CERTS: undefined };
  const { status, output, error } = spawnSync("bash", ["-c", script, "bash", ...command], {
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    maxBuffer: 1 << 30,
  });
  if (error) throw error;
  const [user, system, wallSeconds] = (output[3] ?? "").trim().split(/\s+/).slice(-3).map(Number);
  return { ok: status === 0, stdout: output[1] ?? "", stderr: output[2] ?? "", cpuSeconds: user + system, wallSeconds };
}

/** Like `timeCommand`, for a command that must succeed. */
export function mustRun(command: readonly string[]): TimedRun {
  const run = timeCommand(command);
  if (!run.ok) throw new Error(`${command.slice(0, 8).join(" ")} failed:\n${run.stderr || run.stdout}`);
  return run;
}

/** Runs one of this package's commands, which must succeed, and also gives its peak resident memory. */
export function runOurs(name: string, args: readonly string[]): TimedRun & { readonly megabytes: number } {
  const [node, script] = ourCommand(name);
  const run = mustRun([node, "--require", resolve("bench/support/print-peak-memory.cjs"), script, ...args]);
  return { ...run, megabytes: Number(run.stdout.trim().split("\n").at(-1)) / 1024 };
}

/** The CPU seconds that a program takes to start and print its version: the least of several runs. */
export function startUpSeconds(program: string): number {
  return Math.min(...Array.from({ length: 9 }, () => mustRun([program, "--version"]).cpuSeconds));
}

/** The CPU seconds that this process has spent, its compiler and collector threads included. */
export function ownCpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export async function cpuSecondsOf(work: () => unknown): Promise<number> {
  const before = ownCpuSeconds();
  await work();
  return ownCpuSeconds() - before;
}
