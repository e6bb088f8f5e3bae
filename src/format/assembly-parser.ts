import { Op, OperandKind } from "../spirv/enums.js";
import {
  Category,
  categoryOf,
  describeImport,
  type ExtImport,
  enumerants,
  type GrammarEntry,
  type GrammarTable,
  instructions,
  type OperandSpec,
} from "../spirv/grammar.js";
import { MAX_INSTRUCTION_WORDS } from "../spirv/limits.js";
import { decodeString, encodeString, quoted } from "../spirv/strings.js";
import { didYouMean } from "../spirv/suggest.js";
import { failAt, Lexer, type Token } from "./lexer.js";
import {
  describeNumberType,
  FLOAT32,
  INT32,
  type NumberType,
  numberTypeOf,
  parseNumber,
  UINT32,
} from "./number-text.js";
import { REPLACEMENT_CHARACTER } from "./text-encoding.js";

/** An id as the text spells it, and what its definition means for later literals. */
export interface IdSymbol {
  readonly name: string;
  /** Its place in the order of first appearance. */
  readonly index: number;
  type: IdSymbol | undefined;
  numberType: NumberType | undefined;
  imported: ExtImport | undefined;
}

const ALL_IDS: readonly OperandSpec[] = [{ kind: OperandKind.IdRef, quantifier: "*", name: "" }];
const OPCODE = /^Op[A-Z]/;

/** Turns assembly text into instruction words. Ids are written as the indices of their symbols. */
export class AssemblyParser {
  readonly words: number[] = [];
  readonly symbols = new Map<string, IdSymbol>();
  readonly idPositions: number[] = [];
  /** The first word and the line of each instruction. */
  readonly starts: number[] = [];
  readonly lines: number[] = [];
  hasRawWords = false;

  private readonly lexer: Lexer;
  private opcode: Token;
  /** The id that gives the instruction's literals their meaning: an OpSwitch's selector, or an extended set. */
  private lastId: IdSymbol | undefined = undefined;
  private literalType: NumberType | undefined = undefined;
  /** No further operand follows the grammar: raw words, or those of a nested operation, have ended the instruction. */
  private isComplete = false;

  constructor(text: string) {
    this.lexer = new Lexer(text);
    this.opcode = this.lexer.current;
  }

  parse(): void {
    const { lexer } = this;
    while (lexer.current.kind !== "end") {
      this.starts.push(this.words.length);
      this.lines.push(lexer.current.line);
      if (this.atRawWord) this.rawOperands();
      else if (lexer.current.text.startsWith("OpUnknown(")) this.unknownInstruction();
      else this.instruction();
    }
  }

  private get atBoundary(): boolean {
    const { current } = this.lexer;
    return current.kind === "end" || this.atResult || (current.kind === "word" && OPCODE.test(current.text));
  }

  private get atResult(): boolean {
    return this.lexer.following.text === "=" && this.lexer.following.kind === "word";
  }

  private get atRawWord(): boolean {
    return this.lexer.current.kind === "word" && this.lexer.current.text[0] === "!" && !this.atResult;
  }

  private instruction(): void {
    const { lexer, words } = this;
    const resultToken = this.atResult ? lexer.next() : undefined;
    if (resultToken) lexer.next();
    this.opcode = lexer.next();
    const entry = this.lookUp(instructions, this.opcode, "an instruction");
    if (entry.hasResult !== (resultToken !== undefined)) {
      const rule = resultToken ? "has no result id" : `needs a result id, as in "%name = ${entry.name}"`;
      failAt(this.opcode, "assembly/result", `${entry.name} ${rule}`);
    }
    const start = words.push(0) - 1;
    this.isComplete = false;
    const type = entry.hasType ? this.id(this.take("a result type")) : undefined;
    const result = resultToken && this.id(resultToken);
    const operandStart = words.length;
    this.literalType = type?.numberType;
    this.operands(entry.operands);
    if (!this.atBoundary && !this.atRawWord && lexer.current.line === this.opcode.line) {
      failAt(
        lexer.current,
        "assembly/operand",
        `${entry.name} takes no more operands, but ${this.found(lexer.current)}`,
      );
    }
    if (words.length - start > MAX_INSTRUCTION_WORDS) {
      failAt(this.opcode, "limit/instruction-length", `${entry.name} is longer than ${MAX_INSTRUCTION_WORDS} words`);
    }
    words[start] = ((words.length - start) << 16) | entry.value;
    if (!result) return;
    result.type = type;
    result.numberType = numberTypeOf(entry.value, words[operandStart], words[operandStart + 1]) ?? result.numberType;
    if (entry.value === Op.ExtInstImport)
      result.imported = describeImport(decodeString(words, operandStart, words.length));
  }

  /** `OpUnknown(opcode, word count)` and its operands. */
  private unknownInstruction(): void {
    const first = this.lexer.next();
    const head = first.text.endsWith(")") ? first.text : first.text + this.lexer.next().text;
    const [, opcode, length] = (/^OpUnknown\((\d{1,5}),(\d{1,5})\)$/.exec(head) ?? []).map(Number);
    if (!(opcode <= 0xffff && length <= MAX_INSTRUCTION_WORDS)) {
      failAt(first, "assembly/opcode", "expected OpUnknown(opcode, word count)");
    }
    const start = this.words.push((length << 16) | opcode) - 1;
    this.rawOperands();
    const found = this.words.length - start;
    if (found !== length) failAt(first, "assembly/operand", `${head} must have ${length} words, but has ${found}`);
  }

  private operands(specs: readonly OperandSpec[]): void {
    for (const { kind, quantifier, name } of specs) {
      if (quantifier === "") this.operand(kind, name);
      else if (quantifier === "?" && !this.atBoundary) this.operand(kind, name);
      else while (!this.isComplete && !this.atBoundary) this.operand(kind, name);
    }
  }

  private operand(kind: OperandKind, name: string): void {
    if (this.isComplete) return;
    const category = categoryOf(kind);
    if (this.atRawWord) this.rawOperands();
    else if (category === Category.Composite) this.pair(kind, name);
    else {
      const token = this.take(`its operand ${name || enumerants(kind).name}`);
      if (category === Category.Id) this.lastId = this.id(token);
      else if (category === Category.Literal) this.literal(kind, token);
      else this.enumerant(enumerants(kind), token, category === Category.BitEnum);
    }
  }

  private pair(kind: OperandKind, name: string): void {
    if (kind === OperandKind.PairLiteralIntegerIdRef) {
      const selector = this.literalType;
      this.operand(selector ? OperandKind.LiteralContextDependentNumber : OperandKind.LiteralInteger, name);
    } else this.operand(OperandKind.IdRef, name);
    this.operand(kind === OperandKind.PairIdRefLiteralInteger ? OperandKind.LiteralInteger : OperandKind.IdRef, name);
  }

  private take(what: string): Token {
    if (this.atBoundary) failAt(this.opcode, "assembly/operand", `${this.opcode.text} ends before ${what}`);
    return this.lexer.next();
  }

  private id(token: Token): IdSymbol {
    let symbol = token.kind === "word" ? this.symbols.get(token.text) : undefined;
    if (!symbol) {
      if (token.kind !== "word" || !/^%[\w.$-]+$/.test(token.text)) this.expected("an id such as %name", token);
      const [name, index] = [token.text.slice(1), this.symbols.size];
      symbol = { name, index, type: undefined, numberType: undefined, imported: undefined };
      this.symbols.set(token.text, symbol);
    }
    if (this.opcode.text === "OpSwitch") this.literalType ??= symbol.type?.numberType;
    this.idPositions.push(this.words.push(symbol.index) - 1);
    return symbol;
  }

  private enumerant(table: GrammarTable, token: Token, isMask: boolean): void {
    const names = isMask ? token.text.split("|") : [token.text];
    const found = names.map((text) => this.lookUp(table, { ...token, text }, `a ${table.name}`));
    const entries = [...new Map(found.map((entry) => [entry.value, entry])).values()];
    this.words.push(entries.reduce((mask, entry) => mask | entry.value, 0));
    for (const entry of entries.sort((a, b) => a.value - b.value)) this.operands(entry.operands);
  }

  private literal(kind: OperandKind, token: Token): void {
    if (kind === OperandKind.LiteralString) this.string(token);
    else if (kind === OperandKind.LiteralFloat) this.number(token, FLOAT32);
    else if (kind === OperandKind.LiteralExtInstInteger) this.extendedOperation(token);
    else if (kind === OperandKind.LiteralSpecConstantOpInteger) {
      this.nestedOperation(this.lookUp(instructions, token, "an operation", "Op"));
    } else if (kind !== OperandKind.LiteralContextDependentNumber) this.number(token, UINT32);
    else if (this.literalType) this.number(token, this.literalType);
    else {
      const rule = "needs a result type that is an integer or float type, declared before it";
      failAt(token, "assembly/number", `${this.opcode.text} ${rule}`);
    }
  }

  private extendedOperation(token: Token): void {
    const imported = this.lastId?.imported;
    if (!imported) failAt(token, "assembly/operand", `%${this.lastId?.name} is not an earlier OpExtInstImport`);
    const number = /^\d/.test(token.text) ? parseNumber(token.text, UINT32)?.[0] : undefined;
    const what = `an instruction of ${quoted(imported.name)}`;
    if (number === undefined) {
      const entry = imported.table
        ? this.lookUp(imported.table, token, what)
        : this.expected(`the number of ${what}`, token);
      this.nestedOperation(imported.isNonSemantic ? { ...entry, operands: ALL_IDS } : entry);
      return;
    }
    this.words.push(number);
    this.rawOperands();
  }

  private nestedOperation(entry: GrammarEntry): void {
    this.words.push(entry.value);
    if (entry.operands.some(({ kind }) => kind === OperandKind.LiteralSpecConstantOpInteger)) {
      failAt(this.opcode, "assembly/operand", "OpSpecConstantOp cannot be its own operation");
    }
    this.operands(entry.operands);
    this.isComplete = true;
  }

  /** After a `!` word the grammar no longer applies: each token stands for itself. */
  private rawOperands(): void {
    while (!this.atBoundary) {
      const token = this.lexer.next();
      const text = token.text.replace(/^!/, "");
      if (token.kind === "string") this.string(token);
      else if (token.text[0] === "%") this.id(token);
      else {
        const word = parseNumber(text, UINT32) ?? parseNumber(text, INT32) ?? parseNumber(text, FLOAT32);
        this.words.push(word?.[0] ?? this.expected("a number, an id or a string", token));
        this.hasRawWords = true;
      }
    }
    this.isComplete = true;
  }

  private string(token: Token): void {
    if (token.kind !== "string") this.expected("a string in quotes", token);
    if (token.text.includes("\0")) failAt(token, "assembly/string", "a string cannot hold a nul character");
    if (token.text.includes(REPLACEMENT_CHARACTER)) {
      failAt(token, "assembly/string", "this string has a character that is not UTF-8; save the file as UTF-8");
    }
    for (const word of encodeString(token.text)) this.words.push(word);
  }

  private number(token: Token, type: NumberType): void {
    const words = token.kind === "word" ? parseNumber(token.text, type) : undefined;
    this.words.push(...(words ?? this.expected(`a ${describeNumberType(type)}`, token)));
  }

  private lookUp(table: GrammarTable, token: Token, what: string, prefix = ""): GrammarEntry {
    const entry = token.kind === "word" ? table.byName(prefix + token.text) : undefined;
    if (entry) return entry;
    const names = table.all().map(({ name }) => name.slice(prefix.length));
    failAt(
      token,
      "assembly/unknown-name",
      `expected ${what}, but ${this.found(token)}${didYouMean(token.text, names)}`,
    );
  }

  private expected(what: string, token: Token): never {
    failAt(token, "assembly/operand", `expected ${what}, but ${this.found(token)}`);
  }

  private found({ kind, text }: Token): string {
    return kind === "end" ? "the text ends" : `found ${kind === "string" ? "the string " : ""}${quoted(text)}`;
  }
}
