import { Dim, Op } from "../../spirv/enums.js";
import type { RuleFamily } from "../context.js";
import { operandType } from "../environment/run.js";
import { signature } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { componentOf } from "../types/shapes.js";

const TILE_IMAGE = is.typeRule(
  "a TileImageDataEXT image",
  (type, { ir }) => ir.op(type) === Op.TypeImage && ir.literal(type, 1) === Dim.TileImageDataEXT,
);

/** SPV_EXT_shader_tile_image. */
export const tileImageRules: RuleFamily = {
  rareInstructions(on) {
    on(Op.DepthAttachmentReadEXT, signature(is.FLOAT32, is.INT32));
    on(Op.StencilAttachmentReadEXT, signature(is.INT32, is.INT32));
    on(Op.ColorAttachmentReadEXT, signature(is.NUMBERS, TILE_IMAGE, is.INT32));
    on(Op.ColorAttachmentReadEXT, (v, inst) => {
      const { ir } = v;
      const image = operandType(ir, inst, 0);
      if (ir.op(image) !== Op.TypeImage || ir.operand(image, 0) === componentOf(ir, ir.typeOf(inst))) return;
      v.fault(inst, "image/texel", `the result must be made of the sampled type, ${v.name(ir.operand(image, 0))}`);
    });
  },
};
