import { expect } from "vitest";
import { assemble, validate } from "../../src/api.js";
import { decode } from "../../src/format/decode.js";
import { encode } from "../../src/format/encode.js";
import { equivIr } from "../../src/interpret/equivalence.js";
import { passes } from "../../src/pipeline/pipeline.js";
import { runPipeline } from "../../src/pipeline/runner.js";
import { withPrelude } from "./fixture.js";

/** Runs passes on a body for the compute prelude, and tells whether they changed it. It must stay valid and the same. */
export function transformsSoundly(body: string, ...names: string[]): boolean {
  const input = assemble(withPrelude("compute", body), { targetEnv: "vulkan1.1" });
  const ir = decode(input);
  if (!runPipeline(ir, passes(...names))) return false;
  const output = encode(ir);
  expect(validate(output).diagnostics, body).toEqual([]);
  expect(equivIr(decode(input), decode(output), { trials: 2 }), body).toMatchObject({ verdict: "same" });
  return true;
}
