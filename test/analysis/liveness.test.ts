import { expect, test } from "vitest";
import { cfgOf } from "../../src/analysis/cfg.js";
import { livenessOf } from "../../src/analysis/liveness.js";
import { assemble } from "../../src/api.js";
import { loadModule } from "../../src/format/read-module.js";
import type { Inst } from "../../src/ir/handles.js";
import { Op } from "../../src/spirv/enums.js";
import { withPrelude } from "../support/fixture.js";

const LOOP = `OpBranch %head
  %head = OpLabel
  %i = OpPhi %uint %x %entry %next %body
  %more = OpULessThan %bool %i %y
  OpLoopMerge %done %body None
  OpBranchConditional %more %body %done
  %body = OpLabel
  %next = OpIAdd %uint %i %u1
  OpBranch %head
  %done = OpLabel
  OpStore %out %i`;

test("a value is live from its definition to its last use, all round a loop, and into a phi only on its edge", () => {
  const ir = loadModule(assemble(withPrelude("compute", LOOP)));
  const [fn] = ir.bodies();
  const [entry, head, body, done] = cfgOf(ir, fn).blocks;
  const liveness = livenessOf(ir, fn);
  const opcodes = (values: ReadonlySet<Inst>): string[] => [...values].map((value) => Op[ir.op(value)]).sort();
  expect(opcodes(liveness.liveOut(entry))).toEqual(["AccessChain", "Load", "Load"]);
  expect(opcodes(liveness.liveIn(head))).toEqual(["AccessChain", "Load", "Phi"]);
  expect(opcodes(liveness.liveOut(body))).toEqual(["AccessChain", "IAdd", "Load"]);
  expect(opcodes(liveness.liveIn(done))).toEqual(["AccessChain", "Phi"]);
  expect([liveness.pressure([head, body]), liveness.pressure([done])]).toEqual([4, 2]);
});
