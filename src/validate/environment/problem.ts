import type { Inst } from "../../ir/handles.js";
import type { Validation } from "../context.js";
import { standalone } from "./run.js";

/** What is wrong, and Vulkan's standalone rule about it. */
export type Problem = readonly [message: string, rule?: string];

export function reportProblem(v: Validation, inst: Inst, code: string, problem: Problem | undefined): void {
  if (problem) v.fault(inst, code, problem[0], standalone(v, problem[1]));
}
