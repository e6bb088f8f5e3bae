// A slot carries one call at a time, over files that a shell can use without starting a program:
//   N.reply  A named pipe that the server keeps open for writing. A client opens it first, and keeps it open.
//   N.call   Made by the client that takes the slot, and removed by the server once the pipe has no reader.
// The client then rings the bell with N. A ring is only a hint to look, so a late or a lost one does no harm.
import { closeSync, constants, existsSync, openSync, readFileSync, readSync, unlinkSync, writeSync } from "node:fs";
import { hasReader } from "./endpoint.js";

/** An empty pipe takes this much without blocking, and the client reads it a byte at a time. */
const MAX_REPLY_BYTES = 8192;

/** What a client says of itself and its call. */
export interface ClientCall {
  readonly umask: number;
  readonly fileSizeLimit: string;
  readonly pid: string;
  readonly folder: string;
  readonly nodeOptions: string;
  /** Whether its standard error is a terminal. */
  readonly isOnTerminal: boolean;
  readonly args: readonly string[];
}

/** Undefined while the client is still writing. */
function parseCall(text: string): ClientCall | undefined {
  const [head, folder, nodeOptions, terminal, count, ...args] = text.split("\0");
  const [umask, fileSizeLimit, pid] = head.split("\n");
  if (args.pop() !== "" || String(args.length) !== count) return undefined;
  return { umask: Number.parseInt(umask, 8), fileSizeLimit, pid, folder, nodeOptions, isOnTerminal: !!terminal, args };
}

/** The reply to a call that succeeded, with its messages as `printf %b` takes them. Undefined if it is too long. */
export function doneReply(messages: string): string | undefined {
  if (messages.length > MAX_REPLY_BYTES) return undefined;
  const escaped = (char: string): string => `\\0${char.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const bytes = Buffer.from(messages).toString("latin1");
  const reply = `done${bytes.replace(/[^ -[\]-~]/g, escaped)}`;
  return reply.length < MAX_REPLY_BYTES ? reply : undefined;
}

export function replyPipe(folder: string, index: number): string {
  return `${folder}/${index}.reply`;
}

export class Slot {
  /** Set from when a call is taken until its client has gone. */
  private taken: AbortController | undefined = undefined;
  private isAnswered = false;
  private readonly callFile: string;
  private readonly pipe: string;
  private readonly writer: number;

  constructor(folder: string, index: number) {
    this.callFile = `${folder}/${index}.call`;
    this.pipe = replyPipe(folder, index);
    const reader = this.openReader();
    this.writer = openSync(this.pipe, constants.O_WRONLY | constants.O_NONBLOCK);
    closeSync(reader);
  }

  get hasClient(): boolean {
    return hasReader(this.pipe);
  }

  get isWorking(): boolean {
    return this.taken !== undefined && !this.isAnswered;
  }

  /** Frees the slot if its client has gone. Gives a call that is new, with a signal that tells when its client goes. */
  look(): { call: ClientCall; signal: AbortSignal } | undefined {
    // In this order: the file fixes who the client is, and that client had the pipe open before it made the file.
    if (!this.taken && !existsSync(this.callFile)) return undefined;
    if (!this.hasClient) return void this.free();
    const call = this.taken ? undefined : parseCall(readFileSync(this.callFile, "utf8"));
    if (!call) return undefined;
    this.taken = new AbortController();
    return { call, signal: this.taken.signal };
  }

  /** Warns the client that running the call again might no longer give the same result. */
  announceReplacing(): void {
    this.send("replacing");
  }

  /** "plain" has the client run the plain command. */
  answer(reply: string): void {
    this.send(reply);
    this.isAnswered = true;
  }

  private send(line: string): void {
    try {
      writeSync(this.writer, `${line}\n`);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
    }
  }

  private free(): void {
    if (this.isWorking) this.taken?.abort();
    if (this.taken) this.drain();
    this.taken = undefined;
    this.isAnswered = false;
    unlinkSync(this.callFile);
  }

  /** What a killed client left unread must not reach the next one. */
  private drain(): void {
    const reader = this.openReader();
    // With a byte of our own in it, the pipe is never found empty, which would be an error.
    this.send("");
    readSync(reader, SCRAP);
    closeSync(reader);
  }

  private openReader(): number {
    return openSync(this.pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  }
}

const SCRAP = Buffer.alloc(2 * MAX_REPLY_BYTES);
