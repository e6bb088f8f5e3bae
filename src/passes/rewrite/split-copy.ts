import { Builder } from "../../ir/builder.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op, OperandKind } from "../../spirv/enums.js";

/** Turns an OpCopyMemory into a store of a new load, which it returns. Each keeps the memory operands of its side. */
export function splitCopyMemory(ir: Ir, copy: Inst): Inst {
  const [target, source, ...rest] = ir.operands(copy);
  const second = ir.syntax
    .operandKinds(copy)
    .subarray(2, 2 + rest.length)
    .lastIndexOf(OperandKind.MemoryAccess);
  const [forTarget, forSource] = second > 0 ? [rest.slice(0, second), rest.slice(second)] : [rest, rest];
  const type = ir.types.pointee(ir.typeOf(source)) || ir.types.pointee(ir.typeOf(target));
  const load = Builder.before(ir, copy).emit(Op.Load, type, [source, ...forSource]);
  ir.rewrite(copy, Op.Store, [target, load, ...forTarget]);
  return load;
}
