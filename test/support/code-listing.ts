import { decode } from "../../src/format/decode.js";
import type { Inst } from "../../src/ir/handles.js";
import { forEachWithin } from "../../src/ir/traversal.js";
import { Op } from "../../src/spirv/enums.js";

/** The instructions of every function, in a form that depends neither on ids nor on the order of the globals. */
export function codeListing(bytes: Uint8Array): string[] {
  const ir = decode(bytes);
  const numbers = new Map<Inst, number>();
  const mention = (def: Inst): string => {
    const isByValue = ir.isGlobal(def) && ![Op.Variable, Op.Function, Op.TypeStruct].includes(ir.op(def));
    if (isByValue) return `(${spell(def)})`;
    if (!numbers.has(def)) numbers.set(def, numbers.size);
    return `%${numbers.get(def)}`;
  };
  const spell = (inst: Inst): string => {
    const operands = ir.operands(inst).map((word, index) => (ir.isIdOperand(inst, index) ? mention(word) : word));
    return [Op[ir.op(inst)], ir.typeOf(inst) ? mention(ir.typeOf(inst)) : "", ...operands].join(" ");
  };
  const lines: string[] = [];
  for (const fn of ir.functions()) forEachWithin(ir, fn, (inst) => lines.push(`${mention(inst)} = ${spell(inst)}`));
  return lines;
}
