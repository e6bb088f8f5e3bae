import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";

/** A fact about each type that follows from the same fact about its parts. Pointees are not parts. */
export class TypeTable<Fact> {
  private readonly facts = new Map<Inst, Fact>();

  /** `fallback` stands for a type that contains itself, which only a broken module has. */
  constructor(
    private readonly ir: ReadonlyIr,
    private readonly fallback: Fact,
    private readonly compute: (type: Inst, table: TypeTable<Fact>) => Fact,
  ) {}

  get(type: Inst): Fact {
    return this.facts.get(type) ?? this.fill(type);
  }

  private fill(root: Inst): Fact {
    const { ir, facts } = this;
    if (distinctParts(ir, root) === 0) return this.compute(root, this);
    // A type is pushed as itself to be opened, and negated to be computed once its parts have been.
    const stack: number[] = [root];
    for (let top = stack.pop(); top !== undefined; top = stack.pop()) {
      const type = Math.abs(top) as Inst;
      if (top < 0) facts.set(type, this.compute(type, this));
      else if (!facts.has(type)) {
        facts.set(type, this.fallback);
        stack.push(-type);
        for (let i = distinctParts(ir, type) - 1; i >= 0; i--) stack.push(ir.operand(type, i));
      }
    }
    return facts.get(root) ?? this.fallback;
  }
}

/** How many leading operands of a type are the types of its parts. */
export function distinctParts(ir: ReadonlyIr, type: Inst): number {
  if (ir.op(type) === Op.TypeStruct) return ir.operandCount(type);
  return ir.types.partType(type, 0) ? 1 : 0;
}
