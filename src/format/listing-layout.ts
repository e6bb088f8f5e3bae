import { Op } from "../spirv/enums.js";
import { isMerge, isTypeOp, Trait, traitsOf } from "../spirv/opcodes.js";
import { printable } from "../spirv/strings.js";
import { branchTargets } from "./block-order.js";
import type { InstructionWords } from "./instruction-text.js";

export interface LayoutOptions {
  /** End each line with a comment that gives its offset in bytes. */
  readonly offsets?: boolean;
  /** Indent blocks by their depth in structured control flow. */
  readonly nestedIndent?: boolean;
  /** Add a heading to each part of the module, and each result's decorations to its line. */
  readonly comments?: boolean;
}

const COMMENT_COLUMN = 50;
const MAX_DEPTH = 40;
const MAX_NOTES = 20;

/** The reading aids of a listing. They add only blanks and comments, so the text assembles as it would without them. */
export class ListingLayout {
  private readonly decorations = new Map<number, string[]>();
  /** The depth of each block that a header or a branch has named so far. */
  private readonly depths = new Map<number, number>();
  private readonly headings = new Set<string>();
  /** Negative outside blocks. */
  private depth = -1;
  private isInHeader = false;

  constructor(
    private readonly options: LayoutOptions,
    private readonly margin: number,
    private readonly nameOf: (id: number) => string,
  ) {}

  /** Takes the instructions in order, each with its text and its offset in words. */
  arrange(text: string, instruction: InstructionWords, word: number): string {
    const { offsets, nestedIndent, comments } = this.options;
    const notes = offsets ? [`0x${(4 * word).toString(16).padStart(8, "0")}`] : [];
    let line = nestedIndent ? this.nested(text, instruction) : text;
    if (comments) notes.push(...this.decorationNotes(text, instruction));
    if (notes.length > 0) line = `${line.padEnd(COMMENT_COLUMN - 1)} ; ${notes.join(", ")}`;
    const heading = comments ? this.heading(instruction) : undefined;
    if (heading) return `\n${" ".repeat(this.margin)}; ${heading}\n${line}`;
    return nestedIndent && instruction.op === Op.Label ? `\n${line}` : line;
  }

  private nested(text: string, instruction: InstructionWords): string {
    const { op, result, operands } = instruction;
    if (op === Op.Label) [this.depth, this.isInHeader] = [this.depths.get(result) ?? 0, false];
    else if (op === Op.Function || op === Op.FunctionEnd) this.depth = -1;
    else if (isMerge(op)) {
      this.depths.set(operands[0], this.depth);
      if (op === Op.LoopMerge) this.depths.set(operands[1], this.depth + 1);
      this.isInHeader = true;
    } else if (traitsOf(op) & Trait.Terminator) {
      // Later labels are not known yet. Taking a wide case literal for one can only misplace an indent.
      for (const target of branchTargets(instruction, () => true)) {
        if (!this.depths.has(target)) this.depths.set(target, this.depth + Number(this.isInHeader));
      }
    }
    if (this.depth < 0) return text;
    const steps = 2 * Math.min(this.depth, MAX_DEPTH) + (op === Op.Label ? 0 : 1);
    return text.replace(/(?<=^ *|= )Op/, `${"  ".repeat(steps)}Op`);
  }

  private decorationNotes(text: string, { op, result, operands }: InstructionWords): readonly string[] {
    if (op === Op.Decorate || op === Op.DecorateId || op === Op.DecorateString) {
      const notes = this.decorations.get(operands[0]) ?? [];
      if (notes.length < MAX_NOTES) notes.push(printable(text.trim().split(" ").slice(2).join(" ")));
      this.decorations.set(operands[0], notes);
    }
    return this.decorations.get(result) ?? [];
  }

  private heading({ op, result }: InstructionWords): string | undefined {
    if (op === Op.Function) return `Function ${this.nameOf(result)}`;
    let heading: string | undefined;
    if (op >= Op.SourceContinued && op <= Op.String) heading = "Debug information";
    else if (traitsOf(op) & Trait.Annotation) heading = "Annotations";
    else if (isTypeOp(op)) heading = "Types, variables and constants";
    if (heading === undefined || this.headings.has(heading)) return undefined;
    this.headings.add(heading);
    return heading;
  }
}
