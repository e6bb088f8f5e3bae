import { addLocalVariable } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { withTables } from "../../ir/tables.js";
import { carryPrecision } from "../../legality/forms.js";
import { Op } from "../../spirv/enums.js";
import { accessesOf, contentType } from "../memory/accesses.js";
import { promoteVariables } from "../memory/promotion.js";
import { repairSsa } from "./ssa-repair.js";
import { removeUnreachableBlocks } from "./unreachable.js";

/** Local variables that hold values while edges are rerouted, so that no phi needs mending on the way. */
export class Temporaries {
  private readonly variables: Inst[] = [];

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
  ) {}

  add(type: Inst): Inst {
    const variable = addLocalVariable(this.ir, this.fn, type);
    this.variables.push(variable);
    return variable;
  }

  storeAtEnd(block: Block, variable: Inst, value: Inst): void {
    const { ir } = this;
    ir.insertBefore(ir.flow.blockEnd(block), ir.create(Op.Store, NONE, [variable, value]));
  }

  /** Says that what some variables hold does not matter past a block, so that no phi will carry it there. */
  clearAtEnd(block: Block, variables: readonly Inst[]): void {
    const { ir } = this;
    for (const variable of variables) this.storeAtEnd(block, variable, ir.constants.undef(contentType(ir, variable)));
  }

  /** Turns the phis of a block into loads, and returns their variables. */
  demotePhis(block: Block): Inst[] {
    const { ir } = this;
    const start = ir.flow.blockStart(block);
    return ir.flow.phis(block).map((phi) => {
      const variable = this.add(ir.typeOf(phi));
      carryPrecision(ir, variable, [phi]);
      for (let i = 0; i < ir.operandCount(phi); i += 2) {
        this.storeAtEnd(ir.blockOperand(phi, i + 1), variable, ir.operand(phi, i));
      }
      ir.rewrite(ir.insertBefore(start, phi), Op.Load, [variable]);
      return variable;
    });
  }

  /** Brings the function back to SSA form, once its edges are final. */
  promote(): void {
    const { ir, fn } = this;
    removeUnreachableBlocks(ir, fn);
    repairSsa(ir, fn);
    const promotable = this.variables.splice(0).flatMap((variable) => {
      const accesses = accessesOf(ir, variable);
      return accesses ? [{ variable, accesses, forcesPhis: true }] : [];
    });
    withTables(() => promoteVariables(ir, fn, promotable));
  }
}
