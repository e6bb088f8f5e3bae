// A peephole pass: a * b + c becomes fma(a, b, c), where the float rules allow it.
// usage: spirv-ts-lab compare --load-pass fuse-multiply-add.ts -p -O -p '-O --fuse-multiply-add' FOLDER
import { Capability, Decoration, functionPass, Glsl, type Inst, Liberties, Liberty, Op } from "spirv-ts-opt";
import { Binary } from "spirv-ts-opt/operands";

export const fuseMultiplyAdd = functionPass(
  { name: "fuse-multiply-add", summary: "Turns a sum of a product into one Fma." },
  (ir, fn, { options }) => {
    // Kernels have another set of extended instructions.
    if (!ir.features.has(Capability.Shader)) return;
    const liberties = new Liberties(ir, options);
    const isRelaxed = (inst: Inst): boolean => ir.decorations.has(inst, Decoration.RelaxedPrecision);
    const mayFuse = (product: Inst, sum: Inst): boolean =>
      ir.op(product) === Op.FMul &&
      ir.uses.soleUser(product) === sum &&
      ir.blockOf(product) === ir.blockOf(sum) &&
      isRelaxed(product) === isRelaxed(sum) &&
      [product, sum].every((inst) => liberties.allows(inst, Liberty.AllowContract));

    ir.forEachInst(fn, (sum) => {
      if (ir.op(sum) !== Op.FAdd || !ir.types.isFloat(ir.types.scalarOf(ir.typeOf(sum)))) return;
      const [left, right] = [ir.operand(sum, Binary.Left), ir.operand(sum, Binary.Right)];
      const [product, addend] = mayFuse(left, sum) ? [left, right] : [right, left];
      if (!mayFuse(product, sum)) return;
      // Rewritten in place, the sum keeps its uses and its decorations.
      const glsl = ir.features.requireImport("GLSL.std.450");
      ir.rewrite(sum, Op.ExtInst, [glsl, Glsl.Fma, ...ir.operands(product), addend]);
      ir.erase(product);
    });
  },
);
