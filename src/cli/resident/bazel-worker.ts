// Bazel's persistent-worker protocol in JSON, as https://bazel.build/remote/creating describes it.
import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { fail } from "../../spirv/diagnostic.js";
import { quoted } from "../../spirv/strings.js";
import { tuneEngineForResidence } from "../engine.js";
import { writeOutput } from "../files.js";
import { type Call, WarmOptimizer } from "./warm-optimizer.js";

/** Every field is optional, and unknown ones are allowed. */
interface WorkRequest {
  readonly arguments?: readonly string[];
  /** 0 unless requests may overlap. */
  readonly requestId?: number;
  readonly cancel?: boolean;
  readonly sandboxDir?: string;
}

interface Result {
  readonly exitCode: number;
  readonly output: string;
}

/** Answers the requests on standard input until it ends. Each one's arguments follow `startup`. */
export async function serveBazel(startup: readonly string[], command: string): Promise<void> {
  await tuneEngineForResidence();
  const optimizer = new WarmOptimizer();
  const running = new Map<number, { stop: AbortController; answered: Promise<void> }>();
  const answer = async (request: WorkRequest, signal: AbortSignal): Promise<void> => {
    const { requestId = 0, sandboxDir = "" } = request;
    const call = { args: [...startup, ...(request.arguments ?? [])], folder: resolve(sandboxDir), signal };
    const output = await optimizer.serve(call);
    const result = output === undefined && !signal.aborted ? await runPlain(command, call) : { exitCode: 0, output };
    running.delete(requestId);
    writeOutput("-", `${JSON.stringify({ requestId, ...(signal.aborted ? { wasCancelled: true } : result) })}\n`);
  };
  for await (const request of requestsIn(process.stdin.setEncoding("utf8"))) {
    const earlier = running.get(request.requestId ?? 0);
    if (request.cancel) earlier?.stop.abort();
    else {
      await earlier?.answered;
      const stop = new AbortController();
      running.set(request.requestId ?? 0, { stop, answered: answer(request, stop.signal) });
    }
  }
  await Promise.all([...running.values()].map(({ answered }) => answered));
}

/** Its streams are its own, since this process's belong to the protocol. */
function runPlain(command: string, { args, folder, signal }: Call): Promise<Result> {
  return new Promise((done) => {
    const child = spawn(process.execPath, [command, ...args], {
      cwd: folder,
      signal,
      stdio: ["ignore", "pipe", "pipe"],
    });
    let output = "";
    const collect = (text: string): void => {
      output += text;
    };
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", collect);
    child.on("error", (error) => collect(`${error}\n`));
    child.on("close", (status) => done({ exitCode: status === 0 ? 0 : 1, output }));
  });
}

/** The protocol puts nothing between requests, so each ends where its braces close. */
async function* requestsIn(chunks: AsyncIterable<string>): AsyncGenerator<WorkRequest> {
  let text = "";
  let depth = 0;
  let isInString = false;
  let isEscaped = false;
  for await (const chunk of chunks) {
    for (const char of chunk) {
      if (depth === 0 && char.trim() === "") continue;
      text += char;
      if (isEscaped) isEscaped = false;
      else if (char === '"') isInString = !isInString;
      else if (isInString) isEscaped = char === "\\";
      else depth += Number(char === "{") - Number(char === "}");
      if (depth > 0) continue;
      yield parseRequest(text);
      text = "";
    }
  }
  if (text !== "") parseRequest(text);
}

function parseRequest(text: string): WorkRequest {
  try {
    const request: WorkRequest = JSON.parse(text);
    if (text[0] === "{" && (request.arguments ?? []).every((each) => typeof each === "string")) return request;
  } catch {
    // The same message serves.
  }
  const hint = 'the rule must set "requires-worker-protocol": "json"';
  fail("usage/work-request", `${quoted(text)} on standard input is not a work request in JSON; ${hint}`);
}
