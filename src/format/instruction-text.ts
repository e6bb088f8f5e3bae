import { Op, OperandKind } from "../spirv/enums.js";
import { Category, categoryOf, type ExtImport, enumerants, instructions, opName } from "../spirv/grammar.js";
import { Trait, traitsOf } from "../spirv/opcodes.js";
import { OperandClassifier } from "../spirv/operands.js";
import { decodeString, encodeString } from "../spirv/strings.js";
import { FLOAT32, type NumberType, numberText, UINT32 } from "./number-text.js";
import { REPLACEMENT_CHARACTER } from "./text-encoding.js";

/** What the text of one instruction needs to know about the rest of its module. */
export interface TextContext {
  /** An id without its `%`. */
  nameOf(id: number): string;
  importOf(set: number): ExtImport | undefined;
  numberType(type: number): NumberType | undefined;
  typeOf(value: number): number;
}

/** One instruction's words, taken apart. `type` and `result` are 0 where the opcode has none. */
export interface InstructionWords {
  readonly op: Op;
  readonly type: number;
  readonly result: number;
  readonly operands: Int32Array;
}

/** Writes instructions as spirv-dis does. Words that the grammar cannot spell are written raw, so nothing is lost. */
export class InstructionFormatter {
  /** Some instruction had words outside the grammar, which may be ids. */
  sawUnknownWords = false;
  private readonly classifier: OperandClassifier;

  constructor(private readonly context: TextContext) {
    this.classifier = new OperandClassifier({
      importOf: (set) => context.importOf(set),
      caseWords: (selector) => ((context.numberType(context.typeOf(selector))?.width ?? 0) > 32 ? 2 : 1),
    });
  }

  /** The text of an instruction, with its result id and `=` right-aligned in `indent` columns. */
  format(instruction: InstructionWords, indent = 0): string {
    const { op, type, result, operands } = instruction;
    const fault = this.classifier.classify(op, operands, 0, operands.length);
    if (fault) return " ".repeat(indent) + this.unknown(instruction);
    const traits = traitsOf(op);
    let text = (traits & Trait.HasResult ? `${this.id(result)} = ` : "").padStart(indent) + opName(op);
    if (traits & Trait.HasType) text += ` ${this.id(type)}`;
    for (let at = 0, end = 1; at < operands.length; at = end++) {
      while (end < operands.length && this.classifier.kinds[end] === OperandKind.Continuation) end++;
      const operand = this.operand(instruction, at, end);
      if (operand === undefined) return text + this.raw(operands, at, "!");
      text += ` ${operand}`;
    }
    return text;
  }

  private id(id: number): string {
    return `%${this.context.nameOf(id)}`;
  }

  private unknown({ op, type, result, operands }: InstructionWords): string {
    this.sawUnknownWords = true;
    const traits = traitsOf(op);
    const head = [...(traits & Trait.HasType ? [type] : []), ...(traits & Trait.HasResult ? [result] : [])];
    const ids = head.map((id) => ` ${this.id(id)}`).join("");
    return `OpUnknown(${op}, ${1 + head.length + operands.length})${ids}${this.raw(operands, 0, "")}`;
  }

  private raw(operands: Int32Array, from: number, mark: string): string {
    let text = "";
    for (let at = from; at < operands.length; at++) {
      text += ` ${this.classifier.isId(at) ? this.id(operands[at]) : mark + (operands[at] >>> 0)}`;
    }
    return text;
  }

  private operand({ op, type, operands }: InstructionWords, at: number, end: number): string | undefined {
    const kind: OperandKind = this.classifier.kinds[at];
    const word = operands[at] >>> 0;
    switch (categoryOf(kind)) {
      case Category.Id:
        return this.id(operands[at]);
      case Category.ValueEnum:
        return enumerants(kind).get(word)?.name;
      case Category.BitEnum:
        return maskText(kind, word);
    }
    switch (kind) {
      case OperandKind.LiteralString:
        return stringText(operands, at, end);
      case OperandKind.LiteralFloat:
        return numberText(operands, at, 1, FLOAT32);
      case OperandKind.LiteralContextDependentNumber: {
        const { context } = this;
        const scalar =
          op === Op.Switch ? (context.numberType(context.typeOf(operands[0])) ?? UINT32) : context.numberType(type);
        return scalar && numberText(operands, at, end - at, scalar);
      }
      case OperandKind.LiteralExtInstInteger: {
        const imported = this.context.importOf(operands[0]);
        // spirv-as knows no names in this set.
        const entry = imported?.name === "NonSemantic.DebugBreak" ? undefined : imported?.table?.get(word);
        return entry?.name ?? String(word);
      }
      case OperandKind.LiteralSpecConstantOpInteger:
        return instructions.get(word)?.name.slice(2);
      default:
        return String(word);
    }
  }
}

function maskText(kind: OperandKind, mask: number): string | undefined {
  const table = enumerants(kind);
  if (mask === 0) return table.get(0)?.name;
  const names: (string | undefined)[] = [];
  for (let bits = mask | 0; bits !== 0; bits &= bits - 1) names.push(table.get((bits & -bits) >>> 0)?.name);
  return names.join("|");
}

/** Undefined for bytes that are not UTF-8, or padding that is not zero. */
function stringText(words: Int32Array, start: number, end: number): string | undefined {
  const text = decodeString(words, start, end);
  if (text.includes(REPLACEMENT_CHARACTER)) return undefined;
  const encoded = encodeString(text);
  if (encoded.length !== end - start || encoded.some((word, index) => word !== words[start + index])) return undefined;
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
