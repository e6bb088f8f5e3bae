import { type Block, type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import { OpBranch, OpSwitch } from "../spirv/operand-names.js";
import type { Lane, Value } from "./value.js";

/** Where a terminator goes when its condition or selector has a value; NONE if that does not tell. */
export function targetFor(ir: ReadonlyIr, branch: Inst, value: Value): Block {
  const op = ir.op(branch);
  if (op === Op.Branch) return ir.blockOperand(branch, OpBranch.TargetLabel);
  if (value === undefined || typeof value === "object") return NONE;
  if (op === Op.BranchConditional) return ir.blockOperand(branch, value ? 1 : 2);
  if (op !== Op.Switch) return NONE;
  const taken = switchCases(ir, branch).find(({ label }) => label === value);
  return taken?.target ?? ir.blockOperand(branch, OpSwitch.Default);
}

/** The cases of an OpSwitch, without its default. A label has the bits that the selector has when it is taken. */
export function switchCases(ir: ReadonlyIr, branch: Inst): { label: Lane; target: Block }[] {
  const selector = ir.operand(branch, OpSwitch.Selector);
  const words = ir.syntax.caseWords(selector);
  const width = ir.types.width(ir.typeOf(selector));
  const cases: { label: Lane; target: Block }[] = [];
  for (let i = 2; i < ir.operandCount(branch); i += words + 1) {
    const low = ir.literal(branch, i);
    const label = words > 1 ? (BigInt(ir.literal(branch, i + 1)) << 32n) | BigInt(low) : low % 2 ** width;
    cases.push({ label, target: ir.blockOperand(branch, i + words) });
  }
  return cases;
}
