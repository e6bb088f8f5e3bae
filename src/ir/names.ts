import { Op } from "../spirv/enums.js";
import { OpName } from "../spirv/operand-names.js";
import { encodeString } from "../spirv/strings.js";
import { type Inst, NONE, Section } from "./handles.js";
import type { Parts } from "./parts.js";

export type ReadonlyNames = Readonly<Omit<Names, "add">>;

/** What instructions are called. */
export class Names {
  /** The names that assembly text gave to ids, such as "entry" for `%entry`. They are never encoded. */
  inText: ReadonlyMap<Inst, string> = new Map();

  constructor(private readonly parts: Parts) {}

  /** The OpName of an instruction. */
  of(inst: Inst): string | undefined {
    const { reader, uses } = this.parts;
    for (let use = uses.firstWeak(inst); use; use = uses.next(use)) {
      if (reader.op(uses.user(use)) === Op.Name) return reader.string(uses.user(use), OpName.Name);
    }
    return undefined;
  }

  /** What a user would call an instruction: its name in assembly text, or else its OpName. */
  shown(inst: Inst): string | undefined {
    return this.inText.get(inst) ?? this.of(inst);
  }

  add(inst: Inst, name: string): void {
    const { lists, operands } = this.parts;
    lists.append(Section.Names, operands.create(Op.Name, NONE, [inst, ...encodeString(name)]));
  }
}
