// A thread of the laboratory. It keeps its evaluator, and so all that it can share, from one trial to the next.
import { Tinypool } from "tinypool";
import { refuseExit } from "../thread-pool.js";
import { type Context, loadContext, perform, type Request, type Response } from "./tasks.js";

refuseExit();
let context: Promise<Context> | undefined;

export default async function performInThread(request: Request): Promise<Response> {
  context ??= loadContext(Tinypool.workerData);
  return perform(await context, request);
}
