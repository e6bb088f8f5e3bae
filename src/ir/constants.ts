import { Op } from "../spirv/enums.js";
import { isConstantOp } from "../spirv/opcodes.js";
import { OpConstantCompositeReplicateEXT } from "../spirv/operand-names.js";
import { type Inst, NONE } from "./handles.js";
import type { Interner } from "./interner.js";
import type { Reader } from "./reader.js";
import { knownIndex, type Types } from "./types.js";

/** The queries of `Constants`, without what adds to the module. */
export type ReadonlyConstants = Pick<Constants, "isKnown" | "isAny" | "truth" | "index" | "bits">;

/** Making and examining constants, as bits. A specialization constant has no known value (§2.12). */
export class Constants {
  constructor(
    private readonly ir: Reader,
    private readonly interner: Interner,
    private readonly types: Types,
  ) {}

  bool(value: boolean): Inst {
    return this.interner.intern(value ? Op.ConstantTrue : Op.ConstantFalse, this.types.bool(), []);
  }

  uint(value: number): Inst {
    return this.int(this.types.int(32, false), value);
  }

  /** An integer scalar from a safe integer, wrapped to the type's width. */
  int(type: Inst, value: number): Inst {
    if (this.types.width(type) === 32) return this.interner.intern(Op.Constant, type, [value | 0]);
    return this.scalar(type, BigInt(value));
  }

  /** A Boolean, integer or float scalar from its bits, wrapped to the type's width. */
  scalar(type: Inst, bits: bigint): Inst {
    if (this.types.isBool(type)) return this.bool(bits !== 0n);
    const width = this.types.width(type);
    // §2.2.1: a narrow signed integer is sign-extended to its word, anything else zero-extended.
    const value = this.types.isSigned(type) ? BigInt.asIntN(width, bits) : BigInt.asUintN(width, bits);
    const words: number[] = [];
    for (let at = 0; at < width; at += 32) words.push(Number(BigInt.asIntN(32, value >> BigInt(at))));
    return this.interner.intern(Op.Constant, type, words);
  }

  composite(type: Inst, parts: readonly Inst[]): Inst {
    return this.interner.intern(Op.ConstantComposite, type, parts);
  }

  /** A vector with `scalar` in every component; for a scalar type, `scalar` itself. */
  splat(type: Inst, scalar: Inst): Inst {
    const { types } = this;
    return types.isVector(type) ? this.composite(type, new Array<Inst>(types.lanes(type)).fill(scalar)) : scalar;
  }

  /** All zeros, as an ordinary constant where the type is a scalar. */
  null(type: Inst): Inst {
    return this.types.isScalar(type) ? this.scalar(type, 0n) : this.interner.intern(Op.ConstantNull, type, []);
  }

  undef(type: Inst): Inst {
    return this.interner.intern(Op.Undef, type, []);
  }

  /** Whether it is a constant whose whole value is known now. */
  isKnown(inst: Inst): boolean {
    const { ir } = this;
    const op = ir.op(inst);
    if (op === Op.Constant || op === Op.ConstantTrue || op === Op.ConstantFalse || op === Op.ConstantNull) return true;
    if (op !== Op.ConstantComposite && op !== Op.ConstantCompositeReplicateEXT) return false;
    const pending = [inst];
    const seen = this.types.isVector(ir.typeOf(inst)) ? undefined : new Set<Inst>();
    for (const composite of pending) {
      for (let i = 0; i < ir.operandCount(composite); i++) {
        const part = ir.operand(composite, i);
        const partOp = ir.op(part);
        if (seen && (partOp === Op.ConstantComposite || partOp === Op.ConstantCompositeReplicateEXT)) {
          if (!seen.has(part)) pending.push(part);
          seen.add(part);
        } else if (partOp !== Op.ConstantNull && (partOp < Op.ConstantTrue || partOp > Op.Constant)) return false;
      }
    }
    return true;
  }

  /** Whether it is a constant of any kind, specialization constants included. */
  isAny(inst: Inst): boolean {
    return isConstantOp(this.ir.op(inst));
  }

  /** The value of a known Boolean scalar. */
  truth(inst: Inst): boolean | undefined {
    const op = this.ir.op(inst);
    if (op === Op.ConstantTrue) return true;
    const isFalse = op === Op.ConstantFalse || (op === Op.ConstantNull && this.types.isBool(this.ir.typeOf(inst)));
    return isFalse ? false : undefined;
  }

  /** The value of a known integer scalar that fits 32 bits, read as unsigned. */
  index(inst: Inst): number | undefined {
    return knownIndex(this.ir, inst);
  }

  /** The bits of a known scalar, zero-extended; 0 or 1 for a Boolean. */
  bits(inst: Inst): bigint | undefined {
    const { ir } = this;
    const op = ir.op(inst);
    if (op === Op.ConstantTrue) return 1n;
    if (op === Op.ConstantFalse || (op === Op.ConstantNull && this.types.isScalar(ir.typeOf(inst)))) return 0n;
    if (op !== Op.Constant) return undefined;
    let bits = 0n;
    for (let i = ir.operandCount(inst) - 1; i >= 0; i--) bits = (bits << 32n) | BigInt(ir.literal(inst, i));
    return BigInt.asUintN(this.types.width(ir.typeOf(inst)), bits);
  }

  /** One part of a constant or undefined composite, or NONE if that cannot be told. */
  part(composite: Inst, index: number): Inst {
    const { ir } = this;
    const op = ir.op(composite);
    if (op === Op.ConstantCompositeReplicateEXT) return ir.operand(composite, OpConstantCompositeReplicateEXT.Value);
    if (op === Op.ConstantComposite) return index < ir.operandCount(composite) ? ir.operand(composite, index) : NONE;
    const type = op === Op.ConstantNull || op === Op.Undef ? this.types.partType(ir.typeOf(composite), index) : NONE;
    if (!type) return NONE;
    return op === Op.Undef ? this.undef(type) : this.null(type);
  }
}
