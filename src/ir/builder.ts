import { type FunctionControl, type Glsl, LoopControl, Op, SelectionControl, StorageClass } from "../spirv/enums.js";
import { OpTypePointer } from "../spirv/operand-names.js";
import { type Block, type Fn, type Inst, NONE, Section } from "./handles.js";
import type { Ir } from "./ir.js";

/** Emits instructions at a position: before an instruction, or at the end of a block. */
export class Builder {
  private constructor(
    readonly ir: Ir,
    private readonly anchor: Inst,
    private readonly block: Block,
  ) {}

  static before(ir: Ir, inst: Inst): Builder {
    return new Builder(ir, inst, NONE);
  }

  /** After an instruction; for a phi or a variable, after the last of them. */
  static after(ir: Ir, inst: Inst): Builder {
    const op = ir.op(inst);
    return Builder.before(
      ir,
      op === Op.Phi || op === Op.Variable ? ir.flow.blockStart(ir.blockOf(inst)) : ir.next(inst),
    );
  }

  /** At the very end of a block, which has no terminator yet. */
  static atEnd(ir: Ir, block: Block): Builder {
    return new Builder(ir, NONE, block);
  }

  emit(op: Op, type: Inst, operands: readonly number[]): Inst {
    const { ir } = this;
    const inst = ir.create(op, type, operands);
    if (!this.anchor) return ir.append(this.block, inst);
    ir.debug.setLocation(inst, ir.debug.locationOf(this.anchor));
    return ir.insertBefore(this.anchor, inst);
  }

  load(pointer: Inst): Inst {
    return this.emit(Op.Load, this.ir.types.pointee(this.ir.typeOf(pointer)), [pointer]);
  }

  store(pointer: Inst, value: Inst): Inst {
    return this.emit(Op.Store, NONE, [pointer, value]);
  }

  /** A pointer to a part of what `base` points to; with no indices, `base` itself. */
  accessChain(base: Inst, indices: readonly Inst[]): Inst {
    if (indices.length === 0) return base;
    const { ir } = this;
    const baseType = ir.typeOf(base);
    let type = ir.types.pointee(baseType);
    for (const index of indices) type = ir.types.partType(type, ir.constants.index(index) ?? 0);
    return this.emit(Op.AccessChain, ir.types.pointer(ir.literal(baseType, OpTypePointer.StorageClass), type), [
      base,
      ...indices,
    ]);
  }

  /** A part of a composite; with an empty path, the composite itself. */
  extract(composite: Inst, path: readonly number[]): Inst {
    if (path.length === 0) return composite;
    const type = this.ir.types.typeAt(this.ir.typeOf(composite), path);
    return this.emit(Op.CompositeExtract, type, [composite, ...path]);
  }

  /** `composite` with one part replaced; with an empty path, the part itself. */
  insert(part: Inst, composite: Inst, path: readonly number[]): Inst {
    if (path.length === 0) return part;
    return this.emit(Op.CompositeInsert, this.ir.typeOf(composite), [part, composite, ...path]);
  }

  construct(type: Inst, parts: readonly Inst[]): Inst {
    return this.emit(Op.CompositeConstruct, type, parts);
  }

  glsl(instruction: Glsl, type: Inst, operands: readonly Inst[]): Inst {
    return this.emit(Op.ExtInst, type, [this.ir.features.requireImport("GLSL.std.450"), instruction, ...operands]);
  }

  call(callee: Fn, args: readonly Inst[]): Inst {
    return this.emit(Op.FunctionCall, this.ir.typeOf(callee), [callee, ...args]);
  }

  branch(target: Block): Inst {
    return this.emit(Op.Branch, NONE, [target]);
  }

  branchIf(condition: Inst, whenTrue: Block, whenFalse: Block): Inst {
    return this.emit(Op.BranchConditional, NONE, [condition, whenTrue, whenFalse]);
  }

  selectionMerge(merge: Block): Inst {
    return this.emit(Op.SelectionMerge, NONE, [merge, SelectionControl.None]);
  }

  loopMerge(merge: Block, continueTarget: Block): Inst {
    return this.emit(Op.LoopMerge, NONE, [merge, continueTarget, LoopControl.None]);
  }

  /** OpReturnValue, or OpReturn for NONE. */
  return(value: Inst = NONE): Inst {
    return value ? this.emit(Op.ReturnValue, NONE, [value]) : this.emit(Op.Return, NONE, []);
  }
}

/** A phi at the start of a block; `incoming` alternates values and predecessors. */
export function addPhi(ir: Ir, block: Block, type: Inst, incoming: readonly Inst[]): Inst {
  return ir.prepend(block, ir.create(Op.Phi, type, incoming));
}

export function addLocalVariable(ir: Ir, fn: Fn, type: Inst, initializer: Inst = NONE): Inst {
  const pointer = ir.types.pointer(StorageClass.Function, type);
  const operands = initializer ? [StorageClass.Function, initializer] : [StorageClass.Function];
  return ir.prepend(ir.entryBlock(fn), ir.create(Op.Variable, pointer, operands));
}

export function addGlobalVariable(ir: Ir, storage: StorageClass, type: Inst): Inst {
  return ir.append(Section.Globals, ir.create(Op.Variable, ir.types.pointer(storage, type), [storage]));
}

/** A function at the end of the module, with its parameters but no blocks yet. */
export function addFunction(ir: Ir, result: Inst, parameters: readonly Inst[], control: FunctionControl = 0): Fn {
  const fn = ir.create(Op.Function, result, [control, ir.types.function(result, parameters)]) as Fn;
  for (const type of parameters) ir.append(fn, ir.create(Op.FunctionParameter, type, []));
  return ir.append(Section.Functions, fn);
}
