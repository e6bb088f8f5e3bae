import { Liberty } from "../../eval/float-modes.js";
import { constantOf } from "../../eval/value.js";
import { Glsl, Op } from "../../spirv/enums.js";
import { functionPass } from "../pass.js";
import { Editor } from "../values/editor.js";
import { splat } from "../values/rules/numbers.js";
import { Freedom } from "./freedom.js";
import { argumentsOf, glslOf } from "./instructions.js";

/** `step` gives 1 for a NaN, which costs AMD's compiler a subtraction in each lane. */
export const selectForStep = functionPass(
  {
    name: "select-for-step",
    summary: "Turns step(edge, x) into x >= edge ? 1 : 0, which is cheaper, and differs only for a NaN.",
  },
  (ir, fn, { options }) => {
    const [freedom, editor] = [new Freedom(ir, fn, options, Liberty.NotNaN), new Editor(ir)];
    ir.forEachInst(fn, (inst) => {
      if (glslOf(ir, inst) !== Glsl.Step || !freedom.mayRewrite(inst)) return;
      const [edge, x] = argumentsOf(ir, inst);
      const type = ir.typeOf(inst);
      const conditionType = ir.types.vector(ir.types.bool(), ir.types.lanes(type));
      const condition = editor.emitBefore(inst, Op.FOrdGreaterThanEqual, conditionType, [x, edge]);
      editor.rewrite(inst, Op.Select, [
        condition,
        ...[1, 0].map((value) => constantOf(ir, type, splat(ir, type, value))),
      ]);
    });
  },
);
