import { loopsOf } from "../../analysis/loops.js";
import { Liberty } from "../../eval/float-modes.js";
import { constantOf } from "../../eval/value.js";
import { glslOf } from "../../ir/glsl.js";
import { Glsl, Op } from "../../spirv/enums.js";
import { functionPass } from "../pass.js";
import { Editor } from "../values/editor.js";
import { splat } from "../values/rules/numbers.js";
import { Freedom } from "./freedom.js";
import { argumentsOf } from "./instructions.js";

/** That is the definition of `step`, but drivers differ in what they give for a NaN. */
export const selectForStep = functionPass(
  {
    name: "select-for-step",
    summary: "Outside loops, turns step(edge, x) into x < edge ? 0 : 1, which Mesa compiles to fewer instructions.",
  },
  (ir, fn, { options }) => {
    const [freedom, editor] = [new Freedom(ir, fn, options, Liberty.NotNaN), new Editor(ir)];
    ir.forEachInst(fn, (inst) => {
      if (glslOf(ir, inst) !== Glsl.Step || !freedom.mayRewrite(inst)) return;
      // In a loop it has cost Blender's surface shaders a tenth more instructions, and twice the registers.
      if (loopsOf(ir, fn).of(ir.blockOf(inst))) return;
      const [edge, x] = argumentsOf(ir, inst);
      const type = ir.typeOf(inst);
      const conditionType = ir.types.vector(ir.types.bool(), ir.types.lanes(type));
      const condition = editor.emitBefore(inst, Op.FOrdLessThan, conditionType, [x, edge]);
      editor.rewrite(inst, Op.Select, [
        condition,
        ...[0, 1].map((value) => constantOf(ir, type, splat(ir, type, value))),
      ]);
    });
  },
);
