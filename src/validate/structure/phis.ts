import type { Block, Inst } from "../../ir/handles.js";
import { AddressingModel, Capability, Op } from "../../spirv/enums.js";
import type { RuleFamily, Validation } from "../context.js";
import { hasLogicalPointers } from "../memory/logical-pointers.js";
import { typeText } from "../types/type-text.js";
import { reportBypass } from "./paths.js";

export const phiRules: RuleFamily = {
  instructions(on) {
    on(Op.Phi, (v, phi) => {
      checkPhiType(v, phi);
      checkParents(v, phi);
      checkValues(v, phi);
    });
  },
};

function checkPhiType(v: Validation, phi: Inst): void {
  const { types, features } = v.ir;
  const type = v.ir.typeOf(phi);
  const op = v.ir.op(type);
  if (op === Op.TypeVoid) v.fault(phi, "phi/type", "OpPhi cannot have a void result");
  if (types.isPointer(type) && features.addressingModel === AddressingModel.Logical) {
    // The options that relax the rules for logical pointers do not lift this one.
    if (hasLogicalPointers(v) || features.has(Capability.VariablePointersStorageBuffer)) return;
    const message = "a phi of pointers needs the VariablePointers or VariablePointersStorageBuffer capability";
    v.fault(phi, "phi/pointer", message);
  }
  const isHandle =
    op === Op.TypeSampledImage || ((op === Op.TypeImage || op === Op.TypeSampler) && features.isStructured);
  if (isHandle && !v.options.beforeHlslLegalization && !features.has(Capability.BindlessTextureNV)) {
    v.fault(phi, "phi/type", `OpPhi cannot choose between values of ${typeText(v, type)}`);
  }
}

function checkParents(v: Validation, phi: Inst): void {
  const { ir } = v;
  const block = ir.blockOf(phi);
  const predecessors = v.flow.cfg.predecessors(block);
  const count = ir.operandCount(phi) / 2;
  if (count === predecessors.length && listsInOrder(v, phi, predecessors)) return;
  const missing = new Set(predecessors);
  const reportAbout = (parent: Block, problem: string): void =>
    v.fault(phi, "phi/parents", `phi ${v.name(phi)} in block ${v.name(block)} ${problem}`, { blocks: [block, parent] });
  for (let i = 1; i < 2 * count; i += 2) {
    const parent = ir.blockOperand(phi, i);
    if (missing.delete(parent) || v.isFull) continue;
    if (predecessors.includes(parent)) reportAbout(parent, `has two values for the predecessor ${v.name(parent)}`);
    else reportAbout(parent, `has a value for ${v.name(parent)}, which is not a predecessor`);
  }
  for (const parent of missing) reportAbout(parent, `has no value for the predecessor ${v.name(parent)}`);
}

/** The usual cases, which need no set: the predecessors in their order, or in reverse. */
function listsInOrder({ ir }: Validation, phi: Inst, predecessors: readonly Block[]): boolean {
  const last = predecessors.length - 1;
  const isReversed = last > 0 && ir.operand(phi, 1) === predecessors[last];
  for (let i = 0; i <= last; i++)
    if (ir.operand(phi, 2 * i + 1) !== predecessors[isReversed ? last - i : i]) return false;
  return true;
}

function checkValues(v: Validation, phi: Inst): void {
  const { ir } = v;
  const { cfg, dominators } = v.flow;
  for (let i = 0; i < ir.operandCount(phi); i += 2) {
    const value = ir.operand(phi, i);
    const parent = ir.blockOperand(phi, i + 1);
    if (ir.typeOf(value) !== ir.typeOf(phi)) {
      const types = `${typeText(v, ir.typeOf(phi))}, not ${typeText(v, ir.typeOf(value))}`;
      v.fault(phi, "phi/type", `the incoming value ${v.name(value)} must have the phi's type, ${types}`);
    }
    if (dominators.isAvailableIn(value, parent) || !cfg.isReachable(parent)) continue;
    const home = ir.blockOf(value);
    const rule = `the definition of ${v.name(value)} in block ${v.name(home)} does not dominate the phi's parent ${v.name(parent)}`;
    reportBypass(v, phi, "phi/dominance", rule, cfg, home, parent);
  }
}
