import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowSet } from "../../ir/tables.js";
import { mayLoseMembers } from "../../legality/forms.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isTypeOp } from "../../spirv/opcodes.js";
import { isDebugInst } from "../debug/debug-insts.js";

/** Which members of each struct type the code can observe. It is decided per type, not per value. */
export class LiveMembers {
  /** A flag per member, for each struct that may have dead ones. */
  readonly structs = new Map<Inst, boolean[]>();
  /** The instructions that list members or index by them. */
  readonly dependents: Inst[] = [];
  /** The types that hold, or point to, one of `structs`. */
  private readonly holders = borrowSet();

  constructor(private readonly ir: Ir) {
    const globals = ir.children(Section.Globals);
    for (const inst of globals) this.classifyType(inst);
    for (const inst of globals) if (this.holders.has(inst) && this.isSeenOutside(inst)) this.keepWhole(inst);
    if (this.structs.size === 0) return;
    for (const inst of globals) if (this.holders.has(ir.typeOf(inst))) this.visitValue(inst);
    for (const fn of ir.bodies()) {
      for (let child = ir.first(fn); child; child = ir.next(child)) {
        if (this.holders.has(ir.typeOf(child))) this.visitValue(child);
        for (let inst = ir.first(child); inst; inst = ir.next(inst)) {
          if (this.holders.has(ir.typeOf(inst))) this.visitValue(inst);
        }
      }
    }
  }

  private classifyType(inst: Inst): void {
    const { ir, holders } = this;
    const op = ir.op(inst);
    if (op === Op.TypeStruct) {
      this.structs.set(inst, new Array<boolean>(ir.operandCount(inst)).fill(false));
      holders.add(inst);
    } else if (holders.has(this.contentOf(inst))) holders.add(inst);
  }

  /** The element type of an array, or the pointee of a pointer. */
  private contentOf(type: Inst): Inst {
    return this.ir.types.pointee(type) || this.ir.types.partType(type, 0);
  }

  /** Whether the host, another stage or an unfamiliar instruction may rely on all of a type. */
  private isSeenOutside(type: Inst): boolean {
    const { ir } = this;
    for (let use = ir.uses.first(type); use; use = ir.uses.next(use)) {
      const user = ir.uses.user(use);
      const op = ir.op(user);
      if (op !== Op.TypeFunction && !(isTypeOp(op) && this.holders.has(user))) return true;
    }
    switch (ir.types.storageClass(type)) {
      case undefined:
        return ir.op(type) === Op.TypeStruct && this.hasFixedMembers(type);
      case StorageClass.Function:
      case StorageClass.Private:
      case StorageClass.Uniform:
      case StorageClass.PushConstant:
        return false;
      case StorageClass.Workgroup:
        // Blocks in workgroup memory alias each other.
        return ir.decorations.has(ir.types.pointee(type), Decoration.Block);
      default:
        return true;
    }
  }

  private hasFixedMembers(struct: Inst): boolean {
    const { ir } = this;
    if (ir.op(ir.next(struct)) === Op.TypeStructContinuedINTEL) return true;
    for (let use = ir.uses.firstWeak(struct); use; use = ir.uses.next(use)) {
      const op = ir.op(ir.uses.user(use));
      // An offset by id is legal only while the struct holds a descriptor (SPV_EXT_descriptor_heap).
      if (op === Op.GroupMemberDecorate || op === Op.MemberDecorateIdEXT) return true;
    }
    if (!mayLoseMembers(ir, struct)) return true;
    return ir.decorations.mayExist(Decoration.BufferBlock) && ir.decorations.has(struct, Decoration.BufferBlock);
  }

  private keepWhole(root: Inst): void {
    const { ir } = this;
    for (const pending = [root]; pending.length > 0; ) {
      const type = pending.pop() as Inst;
      if (!this.holders.has(type)) continue;
      this.holders.delete(type);
      if (this.structs.delete(type)) for (const member of ir.operands(type)) pending.push(member);
      else pending.push(this.contentOf(type));
    }
  }

  private visitValue(value: Inst): void {
    const { ir } = this;
    const type = ir.typeOf(value);
    const op = ir.op(value);
    if (listsMembers(op)) this.dependents.push(value);
    else if (!isTransparent(op)) this.keepWhole(type);
    for (let use = ir.uses.first(value); use; use = ir.uses.next(use)) {
      const user = ir.uses.user(use);
      switch (ir.op(user)) {
        case Op.AccessChain:
        case Op.InBoundsAccessChain:
        case Op.CompositeExtract:
        case Op.ArrayLength:
          this.keepPath(user, ir.types.pointee(type) || type);
          break;
        case Op.CompositeInsert:
          if (ir.uses.index(use) === 1) this.dependents.push(user);
          break;
        case Op.Load:
        case Op.Store:
          if (ir.operandCount(user) > (ir.op(user) === Op.Load ? 1 : 2)) this.keepWhole(type);
          break;
        case Op.EntryPoint:
        case Op.ReturnValue:
          break;
        default:
          if (!listsMembers(ir.op(user)) && !isTransparent(ir.op(user)) && !isDebugInst(ir, user)) this.keepWhole(type);
      }
    }
  }

  private keepPath(access: Inst, base: Inst): void {
    const { ir } = this;
    this.dependents.push(access);
    for (let i = 1, type = base; i < ir.operandCount(access) && this.holders.has(type); i++) {
      const index = indexAt(ir, access, i);
      const live = this.structs.get(type);
      // Under --skip-validation an index can be out of range.
      if (live && index < live.length) live[index] = true;
      type = ir.types.partType(type, index);
    }
  }
}

/** An index operand, whether literal or constant; 0 for one that varies. */
export function indexAt(ir: Ir, inst: Inst, at: number): number {
  return ir.isIdOperand(inst, at) ? (ir.constants.index(ir.operand(inst, at)) ?? 0) : ir.literal(inst, at);
}

export function listsMembers(op: Op): boolean {
  return op === Op.CompositeConstruct || op === Op.ConstantComposite || op === Op.SpecConstantComposite;
}

/** Whether an instruction makes or hands on a struct without caring what members it has. */
function isTransparent(op: Op): boolean {
  switch (op) {
    case Op.Variable:
    case Op.Undef:
    case Op.ConstantNull:
    case Op.Load:
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
    case Op.CompositeExtract:
    case Op.CompositeInsert:
    case Op.CopyObject:
    case Op.Phi:
    case Op.Select:
    case Op.FunctionParameter:
    case Op.FunctionCall:
      return true;
    default:
      return false;
  }
}
