import type { EntryPoint } from "../ir/entry-points.js";
import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { isArrayedByVertex } from "../ir/stage-interface.js";
import { type BuiltIn, Decoration, Op, OperandKind } from "../spirv/enums.js";
import { enumerantName } from "../spirv/grammar.js";
import { OpTypeArray } from "../spirv/operand-names.js";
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
  /** The name without its vertex, and the vertex if the variable is an array of them. */
  readonly place: string;
  readonly vertex: number | undefined;
  readonly isFlat: boolean;
  /** A bit for each of `INTERPOLATIONS` that it has. */
  readonly interpolation: number;
  /** Whether transform feedback records it. */
  readonly isCaptured: boolean;
}

/** The decorations in force, and the place of the next scalar. */
interface Cursor {
  location: number;
  component: number;
  builtIn: BuiltIn | undefined;
  vertex: number | undefined;
  isFlat: boolean;
  interpolation: number;
  isCaptured: boolean;
  suffix: string;
}

const INTERPOLATIONS = [Decoration.NoPerspective, Decoration.Centroid, Decoration.Sample];

/** Assigns locations and components as Vulkan does ("Location Assignment" in Shader Interfaces). */
export function slotsOf(ir: ReadonlyIr, entry: EntryPoint, variable: Inst, layout: Layout): Slot[] {
  const slots: Slot[] = [];
  const add = (cell: number, type: Scalar, cursor: Cursor, component: number): void => {
    const { builtIn, vertex, isFlat, interpolation, isCaptured, suffix } = cursor;
    const place =
      builtIn === undefined
        ? `location ${cursor.location + (component >> 2)}`
        : enumerantName(OperandKind.BuiltIn, builtIn);
    const own = builtIn === undefined ? component & 3 : cursor.component++;
    slots.push({
      cell,
      type,
      name: place + suffix,
      component: own,
      builtIn,
      place,
      vertex,
      isFlat,
      interpolation,
      isCaptured,
    });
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

  const start: Cursor = {
    location: 0,
    component: 0,
    builtIn: undefined,
    vertex: undefined,
    isFlat: false,
    interpolation: 0,
    isCaptured: false,
    suffix: "",
  };
  for (const decoration of ir.decorations.all(variable)) obey(ir, decoration, start);
  const type = ir.types.pointee(ir.typeOf(variable));
  if (layout.kind === "sequence" && isArrayedByVertex(ir, entry.model, variable)) {
    for (let vertex = 0; vertex < layout.count; vertex++) {
      visit(ir.operand(type, OpTypeArray.ElementType), layout.element, vertex * layout.stride, {
        ...start,
        vertex,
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
  else if (kind === Decoration.Flat || kind === Decoration.PerPrimitiveEXT) cursor.isFlat = true;
  else if (kind === Decoration.Offset) cursor.isCaptured = true;
  else if (INTERPOLATIONS.includes(kind)) cursor.interpolation |= 1 << INTERPOLATIONS.indexOf(kind);
  else if (kind === Decoration.Index && value > 0) cursor.suffix = ` index ${value}`;
}
