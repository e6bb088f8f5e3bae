import { Dim, Op } from "../../spirv/enums.js";
import type { RuleFamily } from "../context.js";
import { expectation, FLOAT32, INT32, NUMBER, scalarOrVector, signature } from "../environment/expectations.js";
import { operandType } from "../environment/run.js";

const TILE_IMAGE = expectation(
  "a TileImageDataEXT image",
  (ir, type) => ir.op(type) === Op.TypeImage && ir.literal(type, 1) === Dim.TileImageDataEXT,
);

/** SPV_EXT_shader_tile_image. */
export const tileImageRules: RuleFamily = {
  instructions(on) {
    on(Op.DepthAttachmentReadEXT, signature(FLOAT32, INT32));
    on(Op.StencilAttachmentReadEXT, signature(INT32, INT32));
    on(Op.ColorAttachmentReadEXT, signature(scalarOrVector(NUMBER), TILE_IMAGE, INT32));
    on(Op.ColorAttachmentReadEXT, (v, inst) => {
      const { ir } = v;
      const image = operandType(ir, inst, 0);
      if (ir.op(image) !== Op.TypeImage || ir.operand(image, 0) === ir.types.scalarOf(ir.typeOf(inst))) return;
      v.fault(inst, "image/texel", `the result must be made of the sampled type, ${v.name(ir.operand(image, 0))}`);
    });
  },
};
