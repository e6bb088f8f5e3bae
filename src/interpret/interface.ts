import type { EntryPoint } from "../ir/entry-points.js";
import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { type BuiltIn, Decoration, ExecutionModel, Op, OperandKind, StorageClass } from "../spirv/enums.js";
import { enumerantName } from "../spirv/grammar.js";
import { OpTypeArray, OpVariable } from "../spirv/operand-names.js";
import type { Layout, Scalar } from "./layout.js";

/** One scalar of an input or output variable, named as the neighbouring stage knows it. */
export interface Slot {
  /** Its offset in the variable. */
  readonly cell: number;
  readonly type: Scalar;
  /** Such as "location 2", "FragCoord" or "Position of vertex 1". */
  readonly name: string;
  readonly component: number;
  readonly builtIn: BuiltIn | undefined;
  readonly isFlat: boolean;
}

/** The decorations in force, and the place of the next scalar. */
interface Cursor {
  location: number;
  component: number;
  builtIn: BuiltIn | undefined;
  isFlat: boolean;
  suffix: string;
}

/** Assigns locations and components as Vulkan does ("Location Assignment" in Shader Interfaces). */
export function slotsOf(ir: ReadonlyIr, entry: EntryPoint, variable: Inst, layout: Layout): Slot[] {
  const slots: Slot[] = [];
  const add = (cell: number, type: Scalar, cursor: Cursor, component: number): void => {
    const { builtIn, isFlat, suffix } = cursor;
    if (builtIn !== undefined) {
      const name = enumerantName(OperandKind.BuiltIn, builtIn) + suffix;
      slots.push({ cell, type, name, component: cursor.component++, builtIn, isFlat });
    } else {
      const name = `location ${cursor.location + (component >> 2)}${suffix}`;
      slots.push({ cell, type, name, component: component & 3, builtIn, isFlat });
    }
  };
  const visit = (type: Inst, part: Layout, cell: number, cursor: Cursor): void => {
    if (part.kind === "structure") {
      const decorations = ir.decorations.ofMembers(type);
      part.members.forEach((member, index) => {
        const inner = { ...cursor };
        for (const each of decorations) if (each.member === index) obey(ir, each.decoration, inner);
        visit(ir.operand(type, index), member, cell + part.offsets[index], inner);
        cursor.location = inner.location;
      });
    } else if (part.kind === "sequence" && ir.op(type) !== Op.TypeVector) {
      for (let i = 0; i < part.count; i++)
        visit(ir.operand(type, OpTypeArray.ElementType), part.element, cell + i * part.stride, cursor);
    } else {
      const leaf = (part.kind === "scalar" ? part : part.element) as Scalar;
      const step = leaf.width > 32 ? 2 : 1;
      for (let i = 0; i < part.size; i++) add(cell + i, leaf, cursor, cursor.component + i * step);
      cursor.location += Math.ceil((part.size * step) / 4);
    }
  };

  const start: Cursor = { location: 0, component: 0, builtIn: undefined, isFlat: false, suffix: "" };
  for (const decoration of ir.decorations.all(variable)) obey(ir, decoration, start);
  const type = ir.types.pointee(ir.typeOf(variable));
  if (layout.kind === "sequence" && ir.op(type) === Op.TypeArray && isPerVertex(ir, entry, variable, type)) {
    for (let vertex = 0; vertex < layout.count; vertex++) {
      visit(ir.operand(type, OpTypeArray.ElementType), layout.element, vertex * layout.stride, {
        ...start,
        suffix: ` of vertex ${vertex}`,
      });
    }
  } else visit(type, layout, 0, start);
  return slots;
}

function obey(ir: ReadonlyIr, decoration: Inst, cursor: Cursor): void {
  const kind = ir.decorations.kindOf(decoration);
  const value = ir.decorations.valueOf(decoration) ?? 0;
  if (kind === Decoration.Location) cursor.location = value;
  else if (kind === Decoration.Component) cursor.component = value;
  else if (kind === Decoration.BuiltIn) cursor.builtIn = value;
  else if (kind === Decoration.Flat) cursor.isFlat = true;
  else if (kind === Decoration.Index && value > 0) cursor.suffix = ` index ${value}`;
}

/** Whether the outer array of a variable runs over vertices, and so takes no locations. */
function isPerVertex(ir: ReadonlyIr, { model }: EntryPoint, variable: Inst, array: Inst): boolean {
  const { decorations } = ir;
  if (model === ExecutionModel.Fragment) return decorations.has(variable, Decoration.PerVertexKHR);
  if (decorations.has(variable, Decoration.Patch)) return false;
  if (decorations.findOnMember(ir.operand(array, OpTypeArray.ElementType), 0, Decoration.Patch)) return false;
  if (model === ExecutionModel.TessellationControl) return true;
  const isInput = ir.literal(variable, OpVariable.StorageClass) === StorageClass.Input;
  return isInput && (model === ExecutionModel.TessellationEvaluation || model === ExecutionModel.Geometry);
}
