import { literalLane } from "../../eval/value.js";
import { Section } from "../../ir/handles.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { modulePass } from "../pass.js";
import { refuse } from "../refusal.js";
import { emptiesType } from "./extents.js";

const FROZEN: ReadonlyMap<Op, Op> = new Map([
  [Op.SpecConstantTrue, Op.ConstantTrue],
  [Op.SpecConstantFalse, Op.ConstantFalse],
  [Op.SpecConstant, Op.Constant],
  [Op.SpecConstantDataKHR, Op.ConstantDataKHR],
]);

export const freezeSpecConstants = modulePass(
  {
    name: "freeze-spec-const",
    summary:
      "Turns specialization constants into ordinary constants with their default values. " +
      "--fold-spec-const-op-composite then does the same for what is computed from them.",
    changesMeaning: true,
  },
  (ir) => {
    for (const inst of ir.children(Section.Globals)) {
      const op = FROZEN.get(ir.op(inst));
      if (!op) continue;
      const specId = ir.decorations.find(inst, Decoration.SpecId);
      if (op === Op.Constant && emptiesType(ir, inst, literalLane(ir, inst))) {
        const name = specId ? `specialization constant ${ir.decorations.valueOf(specId)}` : "a specialization constant";
        refuse(ir, `${name} is a length or a stride, and its value is not positive`, inst);
      }
      if (specId) ir.erase(specId);
      ir.rewrite(inst, op, ir.operands(inst));
    }
  },
);
