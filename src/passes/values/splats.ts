import { floatFormat } from "../../eval/float-formats.js";
import { shapeOf } from "../../eval/operation.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpCompositeConstruct, OpSelect } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { Editor, Outcome } from "./editor.js";
import type { Folder } from "./folder.js";
import { Liberty } from "./liberties.js";

/** The scalar that a constructed vector has in every component, or NONE. */
export function repeatedScalar(ir: Ir, vector: Inst): Inst {
  if (ir.op(vector) !== Op.CompositeConstruct || ir.operandCount(vector) !== ir.types.lanes(ir.typeOf(vector)))
    return NONE;
  const scalar = ir.operand(vector, OpCompositeConstruct.Constituents);
  for (let i = 1; i < ir.operandCount(vector); i++) if (ir.operand(vector, i) !== scalar) return NONE;
  return ir.operandCount(vector) > 1 ? scalar : NONE;
}

/** A product with a repeated scalar needs no vector of it. */
export function multiplyByScalar(ir: Ir, editor: Editor, product: Inst): Outcome {
  for (let side = 0; side < 2; side++) {
    const scalar = repeatedScalar(ir, ir.operand(product, 1 - side));
    if (scalar) return editor.rewrite(product, Op.VectorTimesScalar, [ir.operand(product, side), scalar]);
  }
  return NONE;
}

/** From version 1.4, one condition can choose between whole vectors. */
export function selectByScalar(ir: Ir, editor: Editor, select: Inst): Outcome {
  const condition =
    ir.header.version >= Version.V1_4 ? repeatedScalar(ir, ir.operand(select, OpSelect.Condition)) : NONE;
  return condition && editor.rewrite(select, Op.Select, [condition, ...ir.operands(select, OpSelect.Object1)]);
}

/** A dot product with a unit axis is one component. */
export function dotWithAxis(ir: Ir, editor: Editor, folder: Folder, dot: Inst): Outcome {
  const needs = Liberty.NotNaN | Liberty.NotInf | Liberty.NSZ | Liberty.NoFlush;
  for (let side = 0; side < 2; side++) {
    const axis = folder.knownValue(ir.operand(dot, side));
    const shape = typeof axis === "object" ? shapeOf(ir, ir.typeOf(dot)) : undefined;
    if (typeof axis !== "object" || !shape || !folder.liberties.allows(dot, needs)) continue;
    const lane = axis.indexOf(floatFormat(shape.width).encode(1));
    if (lane >= 0 && axis.every((bits, i) => i === lane || !bits)) {
      return editor.rewrite(dot, Op.CompositeExtract, [ir.operand(dot, 1 - side), lane]);
    }
  }
  return NONE;
}
