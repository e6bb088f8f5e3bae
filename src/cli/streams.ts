import { fstatSync, writeSync } from "node:fs";

// The standard streams are used through their descriptors: Node's stream objects take milliseconds to set up.
export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

const RETRY_MILLISECONDS = 2;

/** Repeats a read or write while its descriptor, which the parent process may have left non-blocking, is not ready. */
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
    }
  }
}

export function writeFully(fd: number, data: Uint8Array | string): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let at = 0; at < bytes.length; ) at += whenReady(() => writeSync(fd, bytes, at));
}

export function isTerminal(fd: typeof STDIN | typeof STDOUT | typeof STDERR): boolean {
  try {
    if (!fstatSync(fd).isCharacterDevice()) return false;
  } catch {
    return false;
  }
  return [() => process.stdin, () => process.stdout, () => process.stderr][fd]().isTTY === true;
}

export function wantsColour(fd: typeof STDOUT | typeof STDERR): boolean {
  return !process.env.NO_COLOR && process.env.TERM !== "dumb" && isTerminal(fd);
}

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

let areSignalsDeferred = false;

/** For a process that is about to write its last file and exit: Ctrl-C and its kin now wait for the event loop. */
export function deferStopSignals(): void {
  if (areSignalsDeferred) return;
  areSignalsDeferred = true;
  for (const signal of STOP_SIGNALS) {
    const act = (): void => void process.off(signal, act).kill(process.pid, signal);
    process.on(signal, act);
  }
}

/** Holds back Ctrl-C and its kin while `write` runs, so that no temporary file is left, and then lets them act. */
export async function uninterrupted(write: () => void): Promise<void> {
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => {
    received = signal;
  };
  for (const signal of STOP_SIGNALS) process.on(signal, hold);
  try {
    write();
  } finally {
    // Signals arrive when the event loop polls, which it is sure to do between two immediates.
    await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
    for (const signal of STOP_SIGNALS) process.off(signal, hold);
    if (received) process.kill(process.pid, received);
  }
}
