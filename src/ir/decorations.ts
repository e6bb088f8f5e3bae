import { type Decoration, Op, OperandKind } from "../spirv/enums.js";
import { enumerants } from "../spirv/grammar.js";
import { isMemberDecoration } from "../spirv/opcodes.js";
import {
  OpDecorate,
  OpDecorateString,
  OpGroupDecorate,
  OpGroupMemberDecorate,
  OpMemberDecorate,
} from "../spirv/operand-names.js";
import { type Inst, NONE, Role, Section } from "./handles.js";
import type { Parts } from "./parts.js";
import type { Reader } from "./reader.js";
import type { Uses } from "./uses.js";

/** A decoration instruction, and the member that it applies to. */
export interface MemberDecoration {
  readonly member: number;
  readonly decoration: Inst;
}

export type ReadonlyDecorations = Omit<Decorations, "add" | "addToMember" | "remove" | "copy">;

/** Reading and writing decorations. Those applied through a decoration group count like direct ones. */
export class Decorations {
  private readonly ir: Reader;
  private readonly uses: Uses;

  constructor(private readonly parts: Parts) {
    this.ir = parts.reader;
    this.uses = parts.uses;
  }

  /** False if the module cannot have a decoration of this kind. */
  mayExist(kind: Decoration): boolean {
    return this.parts.lists.decorationKinds.has(kind);
  }

  /** Whether anything decorates the target or one of its members. */
  any(target: Inst): boolean {
    const { ir, uses } = this;
    for (let use = uses.firstWeak(target); use; use = uses.next(use)) {
      if (uses.role(use) === Role.Target && ir.parent(uses.user(use)) === Section.Annotations) return true;
    }
    return false;
  }

  /** The instruction that gives the target this decoration, or NONE. */
  find(target: Inst, kind: Decoration): Inst {
    const { ir, uses } = this;
    for (let use = uses.firstWeak(target); use; use = uses.next(use)) {
      const user = uses.user(use);
      const op = ir.op(user);
      if (isWholeDecoration(ir, user) && ir.literal(user, OpDecorate.Decoration) === kind) return user;
      const inherited =
        op === Op.GroupDecorate
          ? this.direct(ir.operand(user, OpGroupDecorate.DecorationGroup)).find((d) => this.kindOf(d) === kind)
          : NONE;
      if (inherited) return inherited;
    }
    return NONE;
  }

  has(target: Inst, kind: Decoration): boolean {
    return this.find(target, kind) !== NONE;
  }

  /** The first parameter of a decoration, such as the number of a Binding. */
  value(target: Inst, kind: Decoration): number | undefined {
    return this.valueOf(this.find(target, kind));
  }

  /** The decoration instructions of the target as a whole, oldest first. */
  all(target: Inst): Inst[] {
    const { ir, uses } = this;
    const result = this.direct(target);
    for (let use = uses.firstWeak(target); use; use = uses.next(use)) {
      if (ir.op(uses.user(use)) === Op.GroupDecorate)
        result.push(...this.direct(ir.operand(uses.user(use), OpGroupDecorate.DecorationGroup)));
    }
    return result;
  }

  /** The decorations of all members of a struct, oldest first. Ask once per struct, not once per member. */
  ofMembers(struct: Inst): MemberDecoration[] {
    const { ir, uses } = this;
    const result: MemberDecoration[] = [];
    for (let use = uses.firstWeak(struct); use; use = uses.next(use)) {
      const user = uses.user(use);
      if (isMemberDecoration(ir.op(user)))
        result.push({ member: ir.literal(user, OpMemberDecorate.Member), decoration: user });
      else if (ir.op(user) === Op.GroupMemberDecorate) {
        const member = ir.literal(user, uses.index(use) + 1);
        for (const decoration of this.direct(ir.operand(user, OpGroupMemberDecorate.DecorationGroup)))
          result.push({ member, decoration });
      }
    }
    return result.reverse();
  }

  /** The instruction that gives one member this decoration, or NONE. Takes time in proportion to the struct. */
  findOnMember(struct: Inst, member: number, kind: Decoration): Inst {
    if (!this.mayExist(kind)) return NONE;
    const found = this.ofMembers(struct).find(
      (entry) => entry.member === member && this.kindOf(entry.decoration) === kind,
    );
    return found?.decoration ?? NONE;
  }

  kindOf(decoration: Inst): Decoration {
    return this.ir.literal(decoration, this.parameterIndex(decoration) - 1);
  }

  /** Where the parameters of a decoration instruction begin. */
  parameterIndex(decoration: Inst): number {
    return isMemberDecoration(this.ir.op(decoration)) ? 3 : 2;
  }

  /** The first parameter of a decoration instruction; undefined for NONE, or if it has none. */
  valueOf(decoration: Inst): number | undefined {
    const index = this.parameterIndex(decoration);
    return index < this.ir.operandCount(decoration) ? this.ir.literal(decoration, index) : undefined;
  }

  /** Adds a decoration with literal parameters, unless the target has one of that kind. */
  add(target: Inst, kind: Decoration, ...parameters: number[]): void {
    if (!this.has(target, kind)) this.emit(Op.Decorate, [target, kind, ...parameters]);
  }

  addToMember(struct: Inst, member: number, kind: Decoration, ...parameters: number[]): void {
    this.emit(Op.MemberDecorate, [struct, member, kind, ...parameters]);
  }

  /** Removes the direct decorations of one kind, or of every kind. */
  remove(target: Inst, kind?: Decoration): void {
    for (const decoration of this.direct(target)) {
      if (kind === undefined || this.kindOf(decoration) === kind) this.parts.lists.erase(decoration);
    }
  }

  /** Gives `to` the decorations of `from`, but for kinds that it already has. Members are not included. */
  copy(from: Inst, to: Inst): void {
    const { lists, operands } = this.parts;
    if (!this.uses.firstWeak(from)) return;
    for (const decoration of this.all(from).filter((each) => !this.has(to, this.kindOf(each)))) {
      const copy = operands.copy(decoration);
      operands.setOperand(copy, OpDecorate.Target, to);
      lists.append(Section.Annotations, copy);
    }
  }

  /** Whether two targets have the same decorations, members aside. */
  same(a: Inst, b: Inst): boolean {
    if (!this.uses.firstWeak(a) && !this.uses.firstWeak(b)) return true;
    const [ofA, ofB] = [this.all(a), this.all(b)];
    const within = (some: Inst[], others: Inst[]): boolean => some.every((x) => others.some((y) => this.saySame(x, y)));
    return within(ofA, ofB) && within(ofB, ofA);
  }

  private saySame(a: Inst, b: Inst): boolean {
    const { ir } = this;
    if (ir.operandCount(a) !== ir.operandCount(b)) return false;
    for (let i = 1; i < ir.operandCount(a); i++) if (ir.operand(a, i) !== ir.operand(b, i)) return false;
    return true;
  }

  private direct(target: Inst): Inst[] {
    const { ir, uses } = this;
    const result: Inst[] = [];
    for (let use = uses.firstWeak(target); use; use = uses.next(use)) {
      if (isWholeDecoration(ir, uses.user(use))) result.push(uses.user(use));
    }
    return result.reverse();
  }

  private emit(op: Op, operands: readonly number[]): void {
    this.parts.lists.append(Section.Annotations, this.parts.operands.create(op, NONE, operands));
  }
}

/** An OpDecorateString whose decoration takes no string has no effect, as in spirv-val. */
function isWholeDecoration(ir: Reader, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op !== Op.DecorateString) return op === Op.Decorate || op === Op.DecorateId;
  const parameters =
    enumerants(OperandKind.Decoration).get(ir.literal(inst, OpDecorateString.Decoration))?.operands ?? [];
  return parameters.some(({ kind }) => kind === OperandKind.LiteralString);
}
