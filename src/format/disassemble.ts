import { HEADER_WORDS } from "../ir/traversal.js";
import { fail } from "../spirv/diagnostic.js";
import { Op } from "../spirv/enums.js";
import { describeImport, type ExtImport, opName } from "../spirv/grammar.js";
import { MAX_TEXT_LENGTH } from "../spirv/limits.js";
import { Trait, traitsOf } from "../spirv/opcodes.js";
import { BOOLEAN, type Bytes, bytesOf, checkOptions, type Shape } from "../spirv/shape.js";
import { decodeString } from "../spirv/strings.js";
import { versionText } from "../spirv/version.js";
import { bytesToWords } from "./binary.js";
import { withStructuredBlockOrder } from "./block-order.js";
import { FriendlyNames } from "./friendly-names.js";
import { InstructionFormatter, type InstructionWords, type TextContext } from "./instruction-text.js";
import { type LayoutOptions, ListingLayout } from "./listing-layout.js";
import { type NumberType, numberTypeOf } from "./number-text.js";

export interface DisassembleOptions extends LayoutOptions {
  /** Show ids as numbers, without friendly names. */
  readonly rawIds?: boolean;
  /** Line the opcodes up in a column. On by default. */
  readonly indent?: boolean;
  /** Begin with comments that give the header words. On by default. */
  readonly header?: boolean;
  /** List each function's blocks in the order of its structured control flow. */
  readonly reorderBlocks?: boolean;
}

export const DISASSEMBLE_SHAPE: Shape<DisassembleOptions> = {
  rawIds: BOOLEAN,
  indent: BOOLEAN,
  header: BOOLEAN,
  reorderBlocks: BOOLEAN,
  offsets: BOOLEAN,
  nestedIndent: BOOLEAN,
  comments: BOOLEAN,
};

const OPCODE_COLUMN = 15;

/** The common tools of Khronos's registry, by the upper half of the generator word. */
const GENERATORS: Readonly<Record<number, string>> = {
  0: "Khronos",
  6: "Khronos LLVM/SPIR-V Translator",
  7: "Khronos SPIR-V Tools Assembler",
  8: "Khronos Glslang Reference Front End",
  13: "Google Shaderc over Glslang",
  14: "Google spiregg",
  17: "Khronos SPIR-V Tools Linker",
  21: "Google Clspv",
  23: "Google Tint Compiler",
  40: "Khronos Slang Compiler",
};

/** Assembly text as spirv-dis writes it. The module need not be valid, only divisible into instructions. */
export function disassemble(bytes: Bytes, options: DisassembleOptions = {}): string {
  checkOptions("disassemble", options, DISASSEMBLE_SHAPE);
  const { words } = bytesToWords(bytesOf(bytes, "disassemble: the module"));
  const { rawIds = false, indent = true, header = true } = options;
  const context = new ModuleContext();
  if (!rawIds) forEachInstruction(words, (instruction) => context.learnNames(instruction));
  context.forgetDefinitions();
  const formatter = new InstructionFormatter(context);
  const layout = new ListingLayout(options, indent ? OPCODE_COLUMN : 0, (id) => context.nameOf(id));
  const lines = header ? headerLines(words) : [];
  let length = 0;
  (options.reorderBlocks ? forEachReordered : forEachInstruction)(words, (instruction, at) => {
    const text = formatter.format(instruction, indent ? OPCODE_COLUMN : 0);
    if (!text.trimStart().startsWith("OpUnknown")) context.learn(instruction);
    const line = layout.arrange(text, instruction, at);
    lines.push(line);
    length += line.length + 1;
    if (length > MAX_TEXT_LENGTH)
      fail("limit/text-size", `the text would be longer than ${MAX_TEXT_LENGTH} characters`);
  });
  // Unknown words may be ids, and only numbers keep them and the known ones in step.
  if (formatter.sawUnknownWords && !rawIds) return disassemble(bytes, { ...options, rawIds: true });
  return [...lines, ""].join("\n");
}

function headerLines([, version, generator, bound, schema]: Int32Array): string[] {
  const tool = GENERATORS[generator >>> 16] ?? `Unknown(${generator >>> 16})`;
  return [
    "; SPIR-V",
    `; Version: ${versionText(version)}`,
    `; Generator: ${tool}; ${generator & 0xffff}`,
    `; Bound: ${bound >>> 0}`,
    `; Schema: ${schema >>> 0}`,
  ];
}

function forEachInstruction(words: Int32Array, visit: (instruction: InstructionWords, at: number) => void): void {
  for (let word = HEADER_WORDS; word < words.length; word += words[word] >>> 16) {
    const op: Op = words[word] & 0xffff;
    const length = words[word] >>> 16;
    const traits = traitsOf(op);
    let at = word + 1;
    const type = traits & Trait.HasType ? words[at++] : 0;
    const result = traits & Trait.HasResult ? words[at++] : 0;
    if (word + length < at) fail("binary/word-count", `${opName(op)} cannot have a word count of ${length}`, { word });
    if (word + length > words.length) {
      const message = `the module is truncated: ${opName(op)} needs ${length} words, but ${words.length - word} remain`;
      fail("binary/truncated", message, { word });
    }
    visit({ op, type, result, operands: words.subarray(at, word + length) }, word);
  }
}

function forEachReordered(words: Int32Array, visit: (instruction: InstructionWords, at: number) => void): void {
  const instructions: (InstructionWords & { at: number })[] = [];
  forEachInstruction(words, (instruction, at) => instructions.push({ ...instruction, at }));
  for (const instruction of withStructuredBlockOrder(instructions)) visit(instruction, instruction.at);
}

/** Knows only the definitions seen so far, as an assembler that reads the text back will. */
class ModuleContext implements TextContext {
  private readonly names = new FriendlyNames(this, (id) => id >>> 0);
  private readonly imports = new Map<number, ExtImport>();
  private readonly numberTypes = new Map<number, NumberType>();
  private readonly types = new Map<number, number>();

  learn({ op, type, result, operands }: InstructionWords): void {
    if (!(traitsOf(op) & Trait.HasResult)) return;
    this.types.set(result, type);
    const numberType = numberTypeOf(op, operands[0], operands[1]);
    if (numberType) this.numberTypes.set(result, numberType);
    if (op === Op.ExtInstImport) this.imports.set(result, describeImport(decodeString(operands, 0, operands.length)));
  }

  learnNames(instruction: InstructionWords): void {
    this.learn(instruction);
    this.names.add(instruction);
  }

  forgetDefinitions(): void {
    for (const table of [this.imports, this.numberTypes, this.types]) table.clear();
  }

  nameOf(id: number): string {
    return this.names.nameOf(id);
  }

  importOf(set: number): ExtImport | undefined {
    return this.imports.get(set);
  }

  numberType(type: number): NumberType | undefined {
    return this.numberTypes.get(type);
  }

  typeOf(value: number): number {
    return this.types.get(value) ?? 0;
  }
}
