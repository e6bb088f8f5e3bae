import { borrowMap } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import { hashStep } from "../../spirv/random.js";
import { type CodeTable, GLOBAL_SOURCE } from "./code-table.js";
import { frameWords, Words } from "./price.js";

/** Estimates `savingOf` from the table alone, cheaply enough to rank every repeat. */
export class Estimator {
  /** For a value that the first range reads, a hash of what all the ranges read in its place. */
  private readonly inputHashes = borrowMap<number>();

  constructor(private readonly table: CodeTable) {}

  /** Whether the ranges are long and many enough to pay for their calls and a function, if nothing crosses. */
  mayPay(starts: readonly number[], span: number): boolean {
    const code = this.table.wordsBefore[starts[0] + span] - this.table.wordsBefore[starts[0]];
    return (starts.length - 1) * code > starts.length * Words.Call + Words.Function;
  }

  /** The words saved by outlining the ranges of `span` positions from each of `starts`. */
  saving(starts: readonly number[], span: number): number {
    const { table } = this;
    const code = table.wordsBefore[starts[0] + span] - table.wordsBefore[starts[0]];
    let outputs = 0;
    let outputUses = 0;
    let rebuilt = 0;
    for (let offset = 0; offset < span; offset++) {
      let uses = 0;
      for (const start of starts) if (this.isOutput(start + offset, start, span)) uses++;
      if (uses === 0) continue;
      if (table.isRebuildable[starts[0] + offset]) rebuilt += uses * this.wordsAt(starts[0] + offset);
      else {
        outputs++;
        outputUses += uses;
      }
    }
    const before = (starts.length - 1) * code - rebuilt - (outputs > 1 ? outputUses * Words.Extract : 0);
    if (before <= starts.length * Words.Call + Words.Function) return 0;
    const inputs = this.countInputs(starts, span);
    return before - starts.length * (Words.Call + inputs) - frameWords(inputs, outputs);
  }

  /** Equal for ranges that leave the same values to the code after them. */
  outputHash(start: number, span: number): number {
    let hash = 0;
    for (let at = start; at < start + span; at++)
      if (this.isOutput(at, start, span)) hash = hashStep(hash + 1, at - start);
    return hash;
  }

  private isOutput(at: number, start: number, span: number): boolean {
    return this.table.lastUsers[at] >= start + span || this.table.firstUsers[at] < start;
  }

  private wordsAt(at: number): number {
    return this.table.wordsBefore[at + 1] - this.table.wordsBefore[at];
  }

  private countInputs(starts: readonly number[], span: number): number {
    const { operandStarts, operands, sources, ir } = this.table;
    const first = starts[0];
    this.inputHashes.clear();
    let inputs = 0;
    for (let i = operandStarts[first]; i < operandStarts[first + span]; i++) {
      if ((sources[i] >= first && sources[i] < first + span) || ir.op(operands[i]) === Op.Label) continue;
      let hash = 1;
      let isSame = true;
      for (const start of starts) {
        const value = operands[operandStarts[start] + i - operandStarts[first]];
        isSame &&= value === operands[i];
        hash = hashStep(hash, value);
      }
      if ((isSame && sources[i] === GLOBAL_SOURCE) || this.inputHashes.get(operands[i]) === hash) continue;
      this.inputHashes.set(operands[i], hash);
      inputs++;
    }
    return inputs;
  }
}
