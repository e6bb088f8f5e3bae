import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { storageOf } from "../../ir/pointers.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isTypeOp, isVariable } from "../../spirv/opcodes.js";

/** What an application may look up by name: all that it binds, feeds or reads, with their types to any depth. */
export function reflectedTargets(ir: Ir): Set<Inst> {
  const targets = new Set(ir.children(Section.Globals).filter((inst) => facesApplication(ir, inst)));
  for (const target of targets) {
    if (ir.typeOf(target)) targets.add(ir.typeOf(target));
    ir.forEachOperand(target, (def) => {
      if (isTypeOp(ir.op(def))) targets.add(def);
    });
  }
  return targets;
}

function facesApplication(ir: Ir, inst: Inst): boolean {
  if (isVariable(ir.op(inst))) {
    const storage = storageOf(ir, inst);
    return storage !== StorageClass.Private && storage !== StorageClass.Workgroup;
  }
  // A buffer reference may be made from an integer, and a block in a descriptor heap has no variable.
  if (ir.op(inst) === Op.TypePointer) return ir.types.storageClass(inst) === StorageClass.PhysicalStorageBuffer;
  return [Decoration.SpecId, Decoration.Block, Decoration.BufferBlock].some((kind) => ir.decorations.has(inst, kind));
}
