// Seeded faults: the small mistakes that a wrong pass would make.
import { validate } from "../../src/api.js";
import { decode } from "../../src/format/decode.js";
import { encode } from "../../src/format/encode.js";
import type { Inst } from "../../src/ir/handles.js";
import type { Ir } from "../../src/ir/ir.js";
import { Op } from "../../src/spirv/enums.js";
import { opName } from "../../src/spirv/grammar.js";
import type { Random } from "../../src/spirv/random.js";

const CONFUSABLE: readonly (readonly Op[])[] = [
  [Op.IAdd, Op.ISub],
  [Op.IMul, Op.BitwiseXor],
  [Op.FAdd, Op.FSub],
  [Op.FMul, Op.FDiv],
  [Op.BitwiseAnd, Op.BitwiseOr],
  [Op.LogicalAnd, Op.LogicalOr],
  [Op.ShiftRightLogical, Op.ShiftRightArithmetic],
  [Op.IEqual, Op.INotEqual],
  [Op.ULessThan, Op.ULessThanEqual],
  [Op.SLessThan, Op.SLessThanEqual],
  [Op.UGreaterThan, Op.SGreaterThan],
  [Op.FOrdLessThan, Op.FOrdGreaterThan],
];

/** Gives the edit that it would make to an instruction, if it applies to it. */
type Fault = (ir: Ir, inst: Inst) => (() => void) | undefined;

function swapping(ops: readonly Op[], first: number, second: number): Fault {
  return (ir, inst) => {
    if (!ops.includes(ir.op(inst)) || ir.operandCount(inst) <= second) return undefined;
    const operands = ir.operands(inst);
    if (operands[first] === operands[second]) return undefined;
    return () => ir.setOperands(inst, operands.with(first, operands[second]).with(second, operands[first]));
  };
}

const FAULTS: Readonly<Record<string, Fault>> = {
  "wrong opcode": (ir, inst) => {
    const other = CONFUSABLE.find((pair) => pair.includes(ir.op(inst)))?.find((op) => op !== ir.op(inst));
    return other === undefined ? undefined : () => ir.rewrite(inst, other, ir.operands(inst));
  },
  "swapped operands": swapping([Op.ISub, Op.FSub, Op.FDiv, Op.CompositeConstruct], 0, 1),
  "swapped alternatives": swapping([Op.BranchConditional, Op.Select], 1, 2),
  "lost store": (ir, inst) => (ir.op(inst) === Op.Store ? () => ir.erase(inst) : undefined),
  "lost operation": (ir, inst) => {
    const isArithmetic = ir.op(inst) >= Op.SNegate && ir.op(inst) <= Op.VectorTimesScalar;
    return isArithmetic ? () => ir.replace(inst, ir.operand(inst, 0)) : undefined;
  },
  "wrong constant": (ir, inst) => {
    const index = ir.operands(inst).findIndex((def, i) => ir.isIdOperand(inst, i) && ir.op(def) === Op.Constant);
    if (index < 0 || ir.types.isPointer(ir.typeOf(inst))) return undefined;
    const [constant, type] = [ir.operand(inst, index), ir.typeOf(ir.operand(inst, index))];
    const bit = ir.types.isFloat(type) ? 1n << BigInt(ir.types.width(type) - 7) : 1n;
    return () => ir.setOperand(inst, index, ir.constants.scalar(type, (ir.constants.bits(constant) ?? 0n) ^ bit));
  },
};

const ATTEMPTS = 20;

/** A valid copy of a module with one fault in it; undefined if none could be made. */
export function withFault(module: Uint8Array, random: Random): { bytes: Uint8Array; description: string } | undefined {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const ir = decode(module);
    const [name, fault] = random.pick(Object.entries(FAULTS));
    const sites: Inst[] = [];
    for (const fn of ir.bodies()) ir.forEachInst(fn, (inst) => void (fault(ir, inst) && sites.push(inst)));
    if (sites.length === 0) continue;
    const site = random.pick(sites);
    const description = `${name} at ${opName(ir.op(site))} in block %${ir.inputId(ir.blockOf(site))}`;
    fault(ir, site)?.();
    const bytes = encode(ir);
    ir.dispose();
    if (validate(bytes).valid) return { bytes, description };
  }
  return undefined;
}
