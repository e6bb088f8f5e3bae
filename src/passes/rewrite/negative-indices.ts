import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { AddressingModel, Op, StorageClass } from "../../spirv/enums.js";

/** Where the indices of each kind of access chain begin. An Element operand comes before them, and may be negative. */
const FIRST_INDEX: Partial<Record<Op, number>> = {
  [Op.AccessChain]: 1,
  [Op.InBoundsAccessChain]: 1,
  [Op.PtrAccessChain]: 2,
  [Op.InBoundsPtrAccessChain]: 2,
  [Op.UntypedAccessChainKHR]: 2,
  [Op.UntypedInBoundsAccessChainKHR]: 2,
  [Op.UntypedPtrAccessChainKHR]: 3,
  [Op.UntypedInBoundsPtrAccessChainKHR]: 3,
};

/**
 * A logical pointer may be given an index that is negative at run time, as in `if (i > 0) a[i - 1]`, but not a
 * negative constant. Any pass that propagates constants can make one. The access is undefined, so zero serves as well.
 */
export function replaceNegativeIndices(ir: Ir): void {
  const { addressingModel } = ir.features;
  if (addressingModel === AddressingModel.Physical32 || addressingModel === AddressingModel.Physical64) return;
  for (let constant = ir.first(Section.Globals); constant; constant = ir.next(constant)) {
    if (!isNegativeInteger(ir, constant)) continue;
    for (let use = ir.uses.first(constant), next = use; use; use = next) {
      next = ir.uses.next(use);
      const chain = ir.uses.user(use);
      if (ir.uses.index(use) < (FIRST_INDEX[ir.op(chain)] ?? Infinity)) continue;
      if (ir.types.storageClass(ir.typeOf(chain)) === StorageClass.PhysicalStorageBuffer) continue;
      if (ir.isEditable(ir.functionOf(chain))) ir.setUse(use, ir.constants.null(ir.typeOf(constant)));
    }
  }
}

function isNegativeInteger(ir: Ir, inst: Inst): boolean {
  if (ir.op(inst) !== Op.Constant) return false;
  return ir.literal(inst, ir.operandCount(inst) - 1) >= 0x80000000 && ir.types.isSigned(ir.typeOf(inst));
}
