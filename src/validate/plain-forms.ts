// Nine instructions in ten have one of a few forms that are valid at a glance. They skip the rules, which then neither
// run nor get compiled. A form only ever accepts: whatever it is unsure of goes to the rules, which own every verdict.
import { type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { borrowMap } from "../ir/tables.js";
import { Decoration, Glsl, MemoryAccess, Op, SelectionControl, StorageClass } from "../spirv/enums.js";
import {
  Binary,
  MemoryOp,
  OpAccessChain,
  OpCompositeExtract,
  OpConstant,
  OpExtInst,
  OpFunction,
  OpFunctionCall,
  OpLoad,
  OpMemberName,
  OpSelect,
  OpSelectionMerge,
  OpStore,
  OpTypePointer,
  OpTypeVector,
  OpVariable,
  OpVectorShuffle,
} from "../spirv/operand-names.js";
import type { Validation } from "./context.js";
import { hasSeveralBits } from "./environment/run.js";
import { span } from "./operations/signatures.js";
import { Shape, shapeOf } from "./types/shapes.js";

/** The code of a scalar or vector type is its `Shape`, its width and its lanes. */
enum Code {
  WidthShift = 11,
  LanesShift = 18,
  Width = 127 << WidthShift,
  Lanes = 7 << LanesShift,
  /** The code of any other type. */
  Other = 1 << 21,
}

/** The width and lanes of a code. */
const SCALAR_32 = 32 | (1 << (Code.LanesShift - Code.WidthShift));

export enum Form {
  None,
  /** The operands have the type of the result. */
  Floats,
  Bools,
  Unsigned,
  /** The same, but for signedness. */
  Ints,
  FloatComparison,
  IntComparison,
  ToFloat,
  ToSigned,
  ToUnsigned,
  Resize,
  Bitcast,
  Scale,
  Dot,
  Select,
  Extract,
  Shuffle,
  Construct,
  Extended,
  Load,
  Store,
  Variable,
  Chain,
  Call,
  Constant,
  ConstantVector,
  MemberName,
  /** A selection's merge instruction without a control mask. */
  Merge,
}

const FORMS: readonly (readonly [Form, ...Op[]])[] = [
  [Form.Floats, Op.FNegate, Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FRem, Op.FMod],
  [Form.Bools, ...span(Op.LogicalEqual, Op.LogicalNot)],
  [Form.Unsigned, Op.UDiv, Op.UMod],
  [Form.Ints, Op.SNegate, Op.IAdd, Op.ISub, Op.IMul, Op.SDiv, Op.SRem, Op.SMod, ...span(Op.ShiftRightLogical, Op.Not)],
  [Form.FloatComparison, ...span(Op.FOrdEqual, Op.FUnordGreaterThanEqual)],
  [Form.IntComparison, ...span(Op.IEqual, Op.SLessThanEqual)],
  [Form.ToFloat, Op.ConvertSToF, Op.ConvertUToF],
  [Form.ToSigned, Op.ConvertFToS],
  [Form.ToUnsigned, Op.ConvertFToU],
  [Form.Resize, Op.UConvert, Op.SConvert],
  [Form.Bitcast, Op.Bitcast],
  [Form.Scale, Op.VectorTimesScalar],
  [Form.Dot, Op.Dot],
  [Form.Select, Op.Select],
  [Form.Extract, Op.CompositeExtract],
  [Form.Shuffle, Op.VectorShuffle],
  [Form.Construct, Op.CompositeConstruct],
  [Form.Extended, Op.ExtInst],
  [Form.Load, Op.Load],
  [Form.Store, Op.Store],
  [Form.Variable, Op.Variable],
  [Form.Constant, Op.Constant],
  [Form.Chain, Op.AccessChain, Op.InBoundsAccessChain],
  [Form.Call, Op.FunctionCall],
  [Form.ConstantVector, Op.ConstantComposite],
  [Form.MemberName, Op.MemberName],
  [Form.Merge, Op.SelectionMerge],
];

export function formOf(op: Op): Form {
  return FORMS.find((row) => row.includes(op, 1))?.[0] ?? Form.None;
}

/** Whether an instruction of GLSL.std.450 takes 32-bit floats of the type of its result. */
function isOfLikeFloats(number: Glsl): boolean {
  if (number <= Glsl.InverseSqrt) return number !== Glsl.SAbs && number !== Glsl.SSign;
  if (number >= Glsl.Step && number <= Glsl.Fma) return true;
  if (number === Glsl.FMin || number === Glsl.FMax || number === Glsl.FClamp || number === Glsl.FMix) return true;
  return (number >= Glsl.Normalize && number <= Glsl.Reflect) || (number >= Glsl.NMin && number <= Glsl.NClamp);
}

/** Output, Workgroup, CrossWorkgroup, Private, Function and StorageBuffer: any stage may write them. */
function isPlainlyWritable(storage: StorageClass): boolean {
  return (storage >= StorageClass.Output && storage <= StorageClass.Function) || storage === StorageClass.StorageBuffer;
}

/** Recognizes the plain forms among the sound instructions of one module. */
export class PlainForms {
  private readonly ir: ReadonlyIr;
  private readonly codes = borrowMap<number>();
  private readonly glsl: Inst;
  /** A rule looks at the decorations of local variables. */
  private readonly checksLocals: boolean;

  constructor(private readonly v: Validation) {
    const { ir } = v;
    this.ir = ir;
    this.glsl = ir.features.findImport("GLSL.std.450");
    this.checksLocals = v.isVulkan && ir.decorations.mayExist(Decoration.Invariant);
  }

  /** True only if no rule would find fault with the instruction. */
  accepts(inst: Inst, form: Form): boolean {
    const { ir } = this;
    const type = ir.typeOf(inst);
    switch (form) {
      case Form.Load:
        return ir.op(type) <= Op.TypeSampledImage && this.accesses(inst, type, OpLoad.MemoryAccess);
      case Form.Store: {
        const stored = ir.typeOf(ir.operand(inst, OpStore.Object));
        const pointer = ir.typeOf(ir.operand(inst, OpStore.Pointer));
        // Vulkan limits what the other types may hold.
        const isStorable = this.v.isVulkan ? this.codeOf(stored) !== Code.Other : !ir.types.isVoid(stored);
        if (!isStorable || !this.accesses(inst, stored, OpStore.MemoryAccess)) return false;
        return isPlainlyWritable(ir.literal(pointer, OpTypePointer.StorageClass));
      }
      case Form.Variable:
        return this.isPlainLocal(inst, type);
      case Form.Constant:
        // A decoration may make it the WorkgroupSize built-in.
        return (
          this.codeOf(type) >> Code.WidthShift === SCALAR_32 && ir.operandCount(inst) === 1 && !ir.uses.firstWeak(inst)
        );
      case Form.ConstantVector:
        return this.constructs(inst, type) && this.areConstants(inst) && !ir.uses.firstWeak(inst);
      case Form.Chain:
        return this.leadsToResult(inst, type);
      case Form.Call:
        return this.calls(inst, type);
      case Form.MemberName: {
        const struct = ir.operand(inst, OpMemberName.Type);
        return ir.op(struct) === Op.TypeStruct && ir.literal(inst, OpMemberName.Member) < ir.operandCount(struct);
      }
      case Form.Merge:
        return ir.literal(inst, OpSelectionMerge.SelectionControl) === SelectionControl.None;
      case Form.Extract:
        return this.extracts(inst, type);
      case Form.Shuffle:
        return this.shuffles(inst, type);
      case Form.Construct:
        return this.constructs(inst, type);
      case Form.Extended:
        return (
          ir.operand(inst, OpExtInst.Set) === this.glsl &&
          isOfLikeFloats(ir.literal(inst, OpExtInst.Instruction)) &&
          (this.codeOf(type) & (Shape.Float | Code.Width)) === (Shape.Float | (32 << Code.WidthShift)) &&
          !ir.isGlobal(inst) &&
          this.areAll(inst, OpExtInst.Operand1, type)
        );
      default:
        return this.computes(inst, form, type);
    }
  }

  private codeOf(type: Inst): number {
    return this.codes.get(type) || this.encode(type);
  }

  private encode(type: Inst): number {
    const { ir } = this;
    const shape = ir.types.isScalar(ir.types.scalarOf(type)) ? shapeOf(ir, type) : 0;
    const width = ir.types.width(type);
    const lanes = ir.types.lanes(type);
    const isOrdinary = shape & (Shape.Bool | Shape.Int | Shape.Float) && width <= 64 && lanes <= 4;
    const isPlain = isOrdinary && lanes > Number(ir.types.isVector(type));
    const code = isPlain ? shape | (width << Code.WidthShift) | (lanes << Code.LanesShift) : Code.Other;
    this.codes.set(type, code);
    return code;
  }

  /** Whether the operands from `first` on all have one type. */
  private areAll(inst: Inst, first: number, type: Inst): boolean {
    const { ir } = this;
    for (let i = ir.operandCount(inst) - 1; i >= first; i--) if (ir.typeOf(ir.operand(inst, i)) !== type) return false;
    return true;
  }

  /** For an operation on scalars and vectors that has nothing but values for its operands. */
  private computes(inst: Inst, form: Form, type: Inst): boolean {
    const { ir } = this;
    const firstType = ir.typeOf(ir.operand(inst, Binary.Left));
    const lastType = ir.typeOf(ir.operand(inst, ir.operandCount(inst) - 1));
    const result = this.codeOf(type);
    const first = this.codeOf(firstType);
    const isSame = firstType === type && lastType === type;
    const keepsLanes = ((result ^ first) & Code.Lanes) === 0;
    const areLikeInts =
      hasBoth(first, Shape.Int, this.codeOf(lastType), Shape.Int) && isAsLarge(first, this.codeOf(lastType));
    switch (form) {
      case Form.Floats:
        return isSame && (result & Shape.Float) !== 0;
      case Form.Bools:
        return isSame && (result & Shape.Bool) !== 0;
      case Form.Unsigned:
        return isSame && (result & Shape.Unsigned) !== 0;
      case Form.Ints:
        return areLikeInts && (result & Shape.Int) !== 0 && isAsLarge(result, first);
      case Form.FloatComparison:
        return keepsLanes && firstType === lastType && hasBoth(result, Shape.Bool, first, Shape.Float);
      case Form.IntComparison:
        return keepsLanes && areLikeInts && (result & Shape.Bool) !== 0;
      case Form.ToFloat:
        return keepsLanes && hasBoth(result, Shape.Float, first, Shape.Int);
      case Form.ToSigned:
        return keepsLanes && hasBoth(result, Shape.Int, first, Shape.Float);
      case Form.ToUnsigned:
        return keepsLanes && hasBoth(result, Shape.Unsigned, first, Shape.Float);
      case Form.Resize:
        return keepsLanes && hasBoth(result, Shape.Unsigned, first, Shape.Int) && !isAsLarge(result, first);
      case Form.Bitcast:
        return isAsLarge(result, first) && hasBoth(result, Shape.Number, first, Shape.Number);
      case Form.Scale:
        return firstType === type && (result & Shape.Float) !== 0 && this.isVectorOf(type, lastType);
      case Form.Dot:
        return firstType === lastType && (first & Shape.Float) !== 0 && this.isVectorOf(firstType, type);
      default:
        return (
          form === Form.Select && keepsLanes && (first & Shape.Bool) !== 0 && this.areAll(inst, OpSelect.Object1, type)
        );
    }
  }

  private isVectorOf(type: Inst, component: Inst): boolean {
    return (this.codeOf(type) & Shape.Vector) !== 0 && this.ir.operand(type, OpTypeVector.ComponentType) === component;
  }

  private lanesOf(type: Inst): number {
    return (this.codeOf(type) & Code.Lanes) >> Code.LanesShift;
  }

  private extracts(inst: Inst, type: Inst): boolean {
    const { ir } = this;
    const vector = ir.typeOf(ir.operand(inst, OpCompositeExtract.Composite));
    if (ir.operandCount(inst) !== OpCompositeExtract.Indexes + 1 || !this.isVectorOf(vector, type)) return false;
    return ir.literal(inst, OpCompositeExtract.Indexes) < this.lanesOf(vector);
  }

  private shuffles(inst: Inst, type: Inst): boolean {
    const { ir } = this;
    const count = ir.operandCount(inst);
    const first = ir.typeOf(ir.operand(inst, OpVectorShuffle.Vector1));
    const second = ir.typeOf(ir.operand(inst, OpVectorShuffle.Vector2));
    const component = ir.types.scalarOf(type);
    if (!this.isVectorOf(type, component) || !this.isVectorOf(first, component) || !this.isVectorOf(second, component))
      return false;
    const available = this.lanesOf(first) + this.lanesOf(second);
    for (let i = OpVectorShuffle.Components; i < count; i++) if (ir.literal(inst, i) >= available) return false;
    return count - OpVectorShuffle.Components === this.lanesOf(type);
  }

  private constructs(inst: Inst, type: Inst): boolean {
    const component = this.ir.types.scalarOf(type);
    return (
      this.isVectorOf(type, component) &&
      this.ir.operandCount(inst) === this.lanesOf(type) &&
      this.areAll(inst, 0, component)
    );
  }

  private areConstants(inst: Inst): boolean {
    const { ir } = this;
    for (let i = ir.operandCount(inst) - 1; i >= 0; i--) if (ir.op(ir.operand(inst, i)) !== Op.Constant) return false;
    return true;
  }

  private leadsToResult(chain: Inst, result: Inst): boolean {
    const { ir } = this;
    const base = ir.typeOf(ir.operand(chain, OpAccessChain.Base));
    const count = ir.operandCount(chain);
    let part = ir.types.pointee(base);
    for (let i: number = OpAccessChain.Indexes; i < count && part; i++) {
      const index = ir.operand(chain, i);
      const code = this.codeOf(ir.typeOf(index));
      if (!(code & Shape.Int) || code >> Code.WidthShift !== SCALAR_32) return false;
      const isFixed = ir.op(index) === Op.Constant && ir.operandCount(index) === 1;
      const value = isFixed ? ir.literal(index, OpConstant.Value) | 0 : -1;
      part = isFixed && value < 0 ? NONE : ir.types.partType(part, value);
    }
    return (
      part !== NONE &&
      part === ir.types.pointee(result) &&
      ir.literal(base, OpTypePointer.StorageClass) === ir.literal(result, OpTypePointer.StorageClass) &&
      count - OpAccessChain.Indexes <= this.v.limits.accessChainIndexes
    );
  }

  /** For a call that returns no pointer, and passes none but local variables. */
  private calls(call: Inst, result: Inst): boolean {
    const { ir } = this;
    const callee = ir.operand(call, OpFunctionCall.Function);
    const signature = ir.operand(callee, OpFunction.FunctionType);
    const count = ir.operandCount(call);
    if (ir.typeOf(callee) !== result || ir.types.isPointer(result) || ir.operandCount(signature) !== count)
      return false;
    // The arguments are numbered like the parameters of the type.
    for (let i: number = OpFunctionCall.Argument0; i < count; i++) {
      const argument = ir.operand(call, i);
      const type = ir.typeOf(argument);
      const storage = ir.types.storageClass(type);
      if (type !== ir.operand(signature, i)) return false;
      if (storage !== undefined && (storage !== StorageClass.Function || ir.op(argument) !== Op.Variable)) return false;
    }
    return true;
  }

  /** Whether a load or store goes through a typed pointer to `type`, with no memory operand but an alignment. */
  private accesses(inst: Inst, type: Inst, maskIndex: number): boolean {
    const { ir } = this;
    const pointer = ir.operand(inst, MemoryOp.Pointer);
    const pointerType = ir.typeOf(pointer);
    if (ir.types.pointee(pointerType) !== type || ir.op(pointer) === Op.Undef) return false;
    if (ir.literal(pointerType, OpTypePointer.StorageClass) === StorageClass.PhysicalStorageBuffer) return false;
    if (ir.operandCount(inst) === maskIndex) return true;
    const alignment = ir.literal(inst, maskIndex) === MemoryAccess.Aligned ? ir.literal(inst, maskIndex + 1) : 0;
    return alignment !== 0 && !hasSeveralBits(alignment);
  }

  private isPlainLocal(inst: Inst, type: Inst): boolean {
    const { ir } = this;
    return (
      ir.operandCount(inst) === OpVariable.Initializer &&
      ir.literal(inst, OpVariable.StorageClass) === StorageClass.Function &&
      ir.types.storageClass(type) === StorageClass.Function &&
      this.codeOf(ir.types.pointee(type)) !== Code.Other &&
      !ir.isGlobal(inst) &&
      !this.checksLocals
    );
  }
}

function hasBoth(first: number, firstShapes: Shape, second: number, secondShapes: Shape): boolean {
  return (first & firstShapes) !== 0 && (second & secondShapes) !== 0;
}

function isAsLarge(first: number, second: number): boolean {
  return ((first ^ second) & (Code.Width | Code.Lanes)) === 0;
}
