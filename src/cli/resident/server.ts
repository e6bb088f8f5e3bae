// The resident process: node server.js ENDPOINT COMMAND STAMP. Whatever goes wrong, it exits; its clients notice that,
// run the plain command and start another.
import { execFileSync } from "node:child_process";
import {
  constants,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { Socket } from "node:net";
import { basename, dirname, join } from "node:path";
import { tuneEngineForResidence } from "../engine.js";
import { identityOf } from "../files.js";
import { printError } from "../messages.js";
import { STDOUT, STOP_SIGNALS, writeFully } from "../streams.js";
import { bellOf, isPrivate, packageStamp, SLOT_COUNT, STOP } from "./endpoint.js";
import { type ClientCall, doneReply, replyPipe, Slot } from "./slots.js";
import { WarmOptimizer } from "./warm-optimizer.js";

const DEFAULT_IDLE_SECONDS = 300;
/** How soon the work of an interrupted client is dropped. */
const SWEEP_MILLISECONDS = 200;

class Server {
  private readonly optimizer = new WarmOptimizer();
  private readonly slots: readonly Slot[];
  /** The slots whose clients have their answer, and are about to go. */
  private readonly answered = new Set<Slot>();
  private readonly idleMilliseconds = 1000 * (Number(process.env.SPIRV_TS_IDLE_SECONDS) || DEFAULT_IDLE_SECONDS);
  private lastServed = performance.now();

  /** `isCurrent` tells whether the endpoint is still private and ours, and the package still the one that was loaded. */
  constructor(
    private readonly home: string,
    private readonly isCurrent: () => boolean,
  ) {
    const indices = Array.from({ length: SLOT_COUNT }, (_, index) => index);
    execFileSync("mkfifo", [bellOf(home), ...indices.map((index) => replyPipe(home, index))]);
    this.slots = indices.map((index) => new Slot(home, index));
    // As a writer too, it does not see the end of the pipe each time that a client closes it.
    const fd = openSync(bellOf(home), constants.O_RDWR | constants.O_NONBLOCK);
    new Socket({ fd, writable: false }).on("data", (data) => this.hear(data.toString().split("\n")));
    setInterval(() => this.sweep(), SWEEP_MILLISECONDS);
  }

  /** Tells the waiting clients to run the plain command, without starting another process. */
  stop(): never {
    for (const slot of this.slots) if (slot.look() || slot.isWorking) slot.answer("plain");
    process.exit();
  }

  private hear(lines: readonly string[]): void {
    if (lines.includes(STOP)) this.stop();
    for (const line of lines) if (line !== "") this.attend(this.slots[Number(line)]);
    for (const slot of this.answered) this.attend(slot);
    this.answered.clear();
  }

  private sweep(): void {
    if (!this.isCurrent()) process.exit();
    for (const name of readdirSync(this.home)) {
      if (name.endsWith(".call")) this.attend(this.slots[Number.parseInt(name, 10)]);
    }
    const isIdle = performance.now() - this.lastServed > this.idleMilliseconds;
    if (isIdle && !this.slots.some((slot) => slot.isWorking)) process.exit();
  }

  private attend(slot: Slot): void {
    const found = slot.look();
    if (found) void this.serve(slot, found.call, found.signal);
  }

  private async serve(slot: Slot, call: ClientCall, signal: AbortSignal): Promise<void> {
    if (!this.isCurrent()) process.exit();
    const mayWrite = (messages: string, replacesInput: boolean): boolean => {
      if (!this.isCurrent()) process.exit();
      // A terminal would get its messages in colour.
      if (!slot.hasClient || !doneReply(messages) || (call.isOnTerminal && messages !== "")) return false;
      if (replacesInput) slot.announceReplacing();
      return true;
    };
    const { args, folder, umask } = call;
    const messages = isLikeUs(call) ? await this.optimizer.serve({ args, folder, umask, signal, mayWrite }) : undefined;
    // The slot may be another client's by now.
    if (signal.aborted) return;
    slot.answer((messages === undefined ? undefined : doneReply(messages)) ?? "plain");
    this.answered.add(slot);
    if (messages !== undefined) this.lastServed = performance.now();
  }
}

/** What decides which file a path names, where the system shows it. */
function viewOf(pid: string): string {
  return `${identityOf(`/proc/${pid}/ns/mnt`)} ${identityOf(`/proc/${pid}/root`)}`;
}

const OWN_VIEW = existsSync("/proc/self/cwd") ? viewOf("self") : undefined;

/** Whether the plain command would run as this process does. A client in a sandbox sees other files. */
function isLikeUs({ pid, folder, umask, fileSizeLimit, nodeOptions }: ClientCall): boolean {
  if (Number.isNaN(umask) || fileSizeLimit !== "unlimited" || !folder.startsWith("/")) return false;
  if (nodeOptions !== (process.env.NODE_OPTIONS ?? "")) return false;
  return OWN_VIEW === undefined || (viewOf(pid) === OWN_VIEW && identityOf(`/proc/${pid}/cwd`) === identityOf(folder));
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** Points the endpoint at `home` in one step, and clears away the starting mark and what killed processes left. */
function publish(endpoint: string, home: string): void {
  symlinkSync(basename(home), join(home, "link"));
  renameSync(join(home, "link"), endpoint);
  const others = readdirSync(dirname(endpoint)).map((name) => join(dirname(endpoint), name));
  for (const path of others) if (path.startsWith(`${endpoint}.`) && path !== home) remove(path);
}

async function main([endpoint, command, stamp]: readonly string[]): Promise<void> {
  if (!isPrivate(dirname(endpoint))) return printError(`${dirname(endpoint)} is not a private folder\n`);
  process.umask(0o077);
  const home = mkdtempSync(`${endpoint}.`);
  const identity = identityOf(home);
  const isOurs = (): boolean => identityOf(endpoint) === identity;
  process.on("exit", () => {
    if (isOurs()) remove(endpoint);
    remove(home);
  });
  writeFileSync(join(home, "pid"), `${process.pid}\n`);
  await tuneEngineForResidence();
  const server = new Server(home, () => isPrivate(dirname(endpoint)) && isOurs() && packageStamp(command) === stamp);
  // Signals then act between two calls' writes, never inside one.
  for (const signal of STOP_SIGNALS) process.on(signal, () => server.stop());
  publish(endpoint, home);
  try {
    writeFully(STDOUT, "ready\n");
  } catch {
    // The command that started this one was interrupted.
  }
}

await main(process.argv.slice(2));
