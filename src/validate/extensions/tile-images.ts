import { storageOf } from "../../ir/pointers.js";
import { Capability, Decoration, Dim, Op, StorageClass } from "../../spirv/enums.js";
import { OpColorAttachmentReadEXT, OpTypeImage } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { operandType, standalone } from "../environment/run.js";
import { signature } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { type Entry, entriesOf } from "../stages/stages.js";
import { componentOf } from "../types/shapes.js";

const TILE_IMAGE = is.typeRule(
  "a TileImageDataEXT image",
  (type, { ir }) => ir.op(type) === Op.TypeImage && ir.literal(type, OpTypeImage.Dim) === Dim.TileImageDataEXT,
);

/** SPV_EXT_shader_tile_image. */
export const tileImageRules: RuleFamily = {
  rareInstructions(on) {
    on(Op.DepthAttachmentReadEXT, signature(is.FLOAT32, is.INT32));
    on(Op.StencilAttachmentReadEXT, signature(is.INT32, is.INT32));
    on(Op.ColorAttachmentReadEXT, signature(is.NUMBERS, TILE_IMAGE, is.INT32));
    on(Op.ColorAttachmentReadEXT, (v, inst) => {
      const { ir } = v;
      const image = operandType(ir, inst, OpColorAttachmentReadEXT.Attachment);
      if (
        ir.op(image) !== Op.TypeImage ||
        ir.operand(image, OpTypeImage.SampledType) === componentOf(ir, ir.typeOf(inst))
      )
        return;
      v.fault(
        inst,
        "image/texel",
        `the result must be made of the sampled type, ${v.name(ir.operand(image, OpTypeImage.SampledType))}`,
      );
    });
  },
  module(v) {
    if (v.isVulkan && v.ir.features.has(Capability.TileImageColorReadAccessEXT)) {
      for (const entry of entriesOf(v)) checkLocations(v, entry);
    }
  },
};

function checkLocations(v: Validation, entry: Entry): void {
  const taken = new Set<number>();
  for (const variable of entry.interface) {
    const location = v.ir.decorations.value(variable, Decoration.Location);
    if (location === undefined || storageOf(v.ir, variable) !== StorageClass.TileImageEXT) continue;
    if (taken.has(location)) {
      const message = `${v.name(variable)} overlaps another tile image at location ${location}`;
      v.fault(variable, "location/overlap", message, standalone(v, "TileImageEXT-08723"));
    }
    taken.add(location);
  }
}
