import { type Decoration, Op, OperandKind } from "../spirv/enums.js";
import { enumerants } from "../spirv/grammar.js";
import { type Inst, NONE, Role, Section } from "./handles.js";
import type { Ir } from "./ir.js";
import { isMemberDecoration } from "./list-editor.js";

/** A decoration instruction, and the member that it applies to. */
export interface MemberDecoration {
  readonly member: number;
  readonly decoration: Inst;
}

/** Reading and writing decorations. Those applied through a decoration group count like direct ones. */
export class Decorations {
  constructor(private readonly ir: Ir) {}

  /** Whether anything decorates the target or one of its members. */
  any(target: Inst): boolean {
    const { ir } = this;
    for (let use = ir.firstWeakUse(target); use; use = ir.nextUse(use)) {
      if (ir.useRole(use) === Role.Target && ir.parent(ir.user(use)) === Section.Annotations) return true;
    }
    return false;
  }

  /** The instruction that gives the target this decoration, or NONE. */
  find(target: Inst, kind: Decoration): Inst {
    const { ir } = this;
    for (let use = ir.firstWeakUse(target); use; use = ir.nextUse(use)) {
      const user = ir.user(use);
      const op = ir.op(user);
      if (isWholeDecoration(ir, user) && ir.literal(user, 1) === kind) return user;
      const inherited =
        op === Op.GroupDecorate ? this.direct(ir.operand(user, 0)).find((d) => this.kindOf(d) === kind) : NONE;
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
    const { ir } = this;
    const result = this.direct(target);
    for (let use = ir.firstWeakUse(target); use; use = ir.nextUse(use)) {
      if (ir.op(ir.user(use)) === Op.GroupDecorate) result.push(...this.direct(ir.operand(ir.user(use), 0)));
    }
    return result;
  }

  /** The decorations of all members of a struct, oldest first. Ask once per struct, not once per member. */
  ofMembers(struct: Inst): MemberDecoration[] {
    const { ir } = this;
    const result: MemberDecoration[] = [];
    for (let use = ir.firstWeakUse(struct); use; use = ir.nextUse(use)) {
      const user = ir.user(use);
      if (isMemberDecoration(ir.op(user))) result.push({ member: ir.literal(user, 1), decoration: user });
      else if (ir.op(user) === Op.GroupMemberDecorate) {
        const member = ir.literal(user, ir.useIndex(use) + 1);
        for (const decoration of this.direct(ir.operand(user, 0))) result.push({ member, decoration });
      }
    }
    return result.reverse();
  }

  /** The instruction that gives one member this decoration, or NONE. Takes time in proportion to the struct. */
  findOnMember(struct: Inst, member: number, kind: Decoration): Inst {
    if (!this.ir.mayHaveDecoration(kind)) return NONE;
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
      if (kind === undefined || this.kindOf(decoration) === kind) this.ir.erase(decoration);
    }
  }

  /** Gives `to` the decorations of `from`, but for kinds that it already has. Members are not included. */
  copy(from: Inst, to: Inst): void {
    const { ir } = this;
    if (!ir.firstWeakUse(from)) return;
    for (const decoration of this.all(from).filter((each) => !this.has(to, this.kindOf(each)))) {
      const copy = ir.copy(decoration);
      ir.setOperand(copy, 0, to);
      ir.append(Section.Annotations, copy);
    }
  }

  /** Whether two targets have the same decorations, members aside. */
  same(a: Inst, b: Inst): boolean {
    if (!this.ir.firstWeakUse(a) && !this.ir.firstWeakUse(b)) return true;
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
    const { ir } = this;
    const result: Inst[] = [];
    for (let use = ir.firstWeakUse(target); use; use = ir.nextUse(use)) {
      if (isWholeDecoration(ir, ir.user(use))) result.push(ir.user(use));
    }
    return result.reverse();
  }

  private emit(op: Op, operands: readonly number[]): void {
    this.ir.append(Section.Annotations, this.ir.create(op, NONE, operands));
  }
}

/** An OpDecorateString whose decoration takes no string has no effect, as in spirv-val. */
function isWholeDecoration(ir: Ir, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op !== Op.DecorateString) return op === Op.Decorate || op === Op.DecorateId;
  const parameters = enumerants(OperandKind.Decoration).get(ir.literal(inst, 1))?.operands ?? [];
  return parameters.some(({ kind }) => kind === OperandKind.LiteralString);
}
