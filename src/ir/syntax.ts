import { Op } from "../spirv/enums.js";
import { describeImport, type ExtImport, ExtSet } from "../spirv/grammar.js";
import { OpExtInst, OpExtInstImport, OpTypeInt } from "../spirv/operand-names.js";
import { OperandClassifier, type OperandFault } from "../spirv/operands.js";
import type { Inst } from "./handles.js";
import type { Reader } from "./reader.js";
import type { Storage } from "./storage.js";

/** What the grammar makes of a module's instructions: their extended sets, and the kinds of their operands. */
export class Syntax {
  private readonly imports = new Map<Inst, ExtImport>();
  readonly classifier = new OperandClassifier({
    importOf: (set) => this.importOf(set as Inst),
    caseWords: (selector) => this.caseWords(selector as Inst),
  });

  constructor(
    private readonly ir: Reader,
    private readonly store: Storage,
  ) {}

  /** What an OpExtInstImport imports; undefined for any other instruction. */
  importOf(set: Inst): ExtImport | undefined {
    let imported = this.imports.get(set);
    if (!imported && this.ir.op(set) === Op.ExtInstImport) {
      imported = describeImport(this.ir.string(set, OpExtInstImport.Name));
      this.imports.set(set, imported);
    }
    return imported;
  }

  /** The set that an extended instruction belongs to; `Unknown` for other instructions too. */
  extSetOf(inst: Inst): ExtSet {
    const op = this.ir.op(inst);
    if (op !== Op.ExtInst && op !== Op.ExtInstWithForwardRefsKHR) return ExtSet.Unknown;
    return this.importOf(this.ir.operand(inst, OpExtInst.Set))?.set ?? ExtSet.Unknown;
  }

  /** How many words each case literal of an OpSwitch on `selector` takes. */
  caseWords(selector: Inst): number {
    const { ir } = this;
    const type = ir.typeOf(selector);
    return ir.op(type) === Op.TypeInt && ir.literal(type, OpTypeInt.Width) > 32 ? 2 : 1;
  }

  /** The grammar's kind for each operand word, valid until the next call or edit. */
  operandKinds(inst: Inst): Uint8Array {
    this.checkOperands(inst);
    return this.classifier.kinds;
  }

  /** Why the operands do not fit the grammar, if they do not. */
  checkOperands(inst: Inst): OperandFault | undefined {
    const { store } = this;
    return this.classifier.classify(store.ops[inst], store.words, store.starts[inst], store.counts[inst]);
  }

  forgetImports(): void {
    this.imports.clear();
  }
}
