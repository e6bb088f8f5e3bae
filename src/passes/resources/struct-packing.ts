import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { fail } from "../../spirv/diagnostic.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { OpConstant, OpMemberDecorate, OpTypeArray } from "../../spirv/operand-names.js";
import { quoted } from "../../spirv/strings.js";
import { flattenDecorationGroups } from "../module/flatten-decorations.js";
import { badArgument, modulePass } from "../pass.js";
import { isArrayType } from "./variables.js";

type Rule = "std140" | "std430" | "hlslCbuffer" | "scalar";

const RULES: ReadonlyMap<string, Rule> = new Map([
  ["std140", "std140"],
  ["std140EnhancedLayout", "std140"],
  ["std430", "std430"],
  ["std430EnhancedLayout", "std430"],
  ["hlslCbuffer", "hlslCbuffer"],
  ["hlslCbufferPackOffset", "hlslCbuffer"],
  ["scalar", "scalar"],
  ["scalarEnhancedLayout", "scalar"],
]);

/** The bytes of a four-component register, to which std140 and HLSL align aggregates. */
const REGISTER = 16;
const POINTER_BYTES = 8;

interface Footprint {
  readonly alignment: number;
  /** Up to the last byte of data: padding at the end is not counted. */
  readonly size: number;
}

interface Member {
  readonly type: Inst;
  /** Its Offset decoration. */
  offset?: Inst;
  matrixStride?: number;
  isRowMajor?: boolean;
}

export const structPacking = modulePass<{ name: string; rule: Rule }>(
  {
    name: "struct-packing",
    summary:
      "Gives the members of the named struct the lowest offsets that a rule allows: std140, std430, scalar (each " +
      "also with EnhancedLayout after it), hlslCbuffer or hlslCbufferPackOffset. Strides and inner structs stay.",
    changesMeaning: true,
    argument: {
      syntax: "NAME:RULE",
      required: true,
      example: "UBO:std140",
      parse(text = "") {
        const colon = text.lastIndexOf(":");
        const rule = colon > 0 ? RULES.get(text.slice(colon + 1)) : undefined;
        return rule ? { name: text.slice(0, colon), rule } : badArgument(`NAME:${[...RULES.keys()].join("|")}`);
      },
    },
  },
  (ir, { argument: { name, rule } }) => {
    const structs = ir.children(Section.Globals).filter((inst) => ir.op(inst) === Op.TypeStruct);
    const named = structs.filter((struct) => ir.names.of(struct) === name);
    if (named.length === 0) fail("pass/struct-packing", `the module has no struct named ${quoted(name)}`);
    const layout = new Layout(ir, rule);
    for (const struct of structs) {
      if (named.includes(struct)) layout.pack(struct);
      layout.measure(struct);
    }
  },
);

function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

/** Sizes follow the strides and offsets that the module declares; the rule decides alignment and padding. */
class Layout {
  private readonly structs = new Map<Inst, Footprint>();

  constructor(
    private readonly ir: Ir,
    private readonly rule: Rule,
  ) {}

  /** The structs inside it must have been measured. */
  measure(struct: Inst): Footprint {
    let [alignment, size] = [1, 0];
    for (const member of this.membersOf(struct)) {
      const footprint = this.footprint(member);
      alignment = Math.max(alignment, footprint.alignment);
      size = Math.max(
        size,
        (member.offset ? this.ir.literal(member.offset, OpMemberDecorate.Decoration + 1) : 0) + footprint.size,
      );
    }
    const result = this.aggregate(alignment, size);
    this.structs.set(struct, result);
    return result;
  }

  pack(struct: Inst): void {
    const { ir, rule } = this;
    flattenDecorationGroups(ir);
    const sizeBefore = this.measure(struct).size;
    let end = 0;
    for (const member of this.membersOf(struct)) {
      // A copy of the struct for variables that have no explicit layout.
      if (!member.offset) continue;
      const { alignment, size } = this.footprint(member);
      let offset = roundUp(end, alignment);
      if (rule === "hlslCbuffer" && (offset % REGISTER) + size > REGISTER) offset = roundUp(offset, REGISTER);
      ir.setLiteral(member.offset, OpMemberDecorate.Decoration + 1, offset);
      const isPadded = (rule === "std140" || rule === "std430") && !ir.types.isVector(member.type);
      end = offset + (isPadded ? roundUp(size, alignment) : size);
    }
    const isNested = ir.uses
      .users(struct)
      .some((user) => ir.op(user) === Op.TypeStruct || ir.decorations.has(user, Decoration.ArrayStride));
    if (isNested && this.measure(struct).size > sizeBefore) {
      fail("pass/struct-packing", `under ${rule} the struct would outgrow its place in the types that contain it`);
    }
  }

  private membersOf(struct: Inst): Member[] {
    const { decorations } = this.ir;
    const members = this.ir.operands(struct).map((type): Member => ({ type }));
    for (const { member, decoration } of decorations.ofMembers(struct)) {
      const kind = decorations.kindOf(decoration);
      if (kind === Decoration.Offset) members[member].offset = decoration;
      else if (kind === Decoration.MatrixStride) members[member].matrixStride = decorations.valueOf(decoration);
      else if (kind === Decoration.RowMajor) members[member].isRowMajor = true;
    }
    return members;
  }

  private footprint(member: Member): Footprint {
    const { ir } = this;
    const arrays: Inst[] = [];
    let type = member.type;
    for (; isArrayType(ir, type); type = ir.operand(type, OpTypeArray.ElementType)) arrays.push(type);
    return arrays.reduceRight(
      (element, array) =>
        this.repeated(element, this.lengthOf(array), ir.decorations.value(array, Decoration.ArrayStride)),
      this.elementFootprint(type, member),
    );
  }

  private elementFootprint(type: Inst, { matrixStride, isRowMajor }: Member): Footprint {
    const { types } = this.ir;
    if (types.isPointer(type)) return { alignment: POINTER_BYTES, size: POINTER_BYTES };
    if (this.ir.op(type) !== Op.TypeMatrix) return this.structs.get(type) ?? this.vector(type, types.lanes(type));
    const column = types.partType(type, 0);
    const [columns, rows] = [types.partCount(type), types.lanes(column)];
    return this.repeated(this.vector(column, isRowMajor ? columns : rows), isRowMajor ? rows : columns, matrixStride);
  }

  private vector(type: Inst, lanes: number): Footprint {
    const bytes = (this.ir.types.width(type) || 32) / 8;
    const alignsWhole = this.rule === "std140" || this.rule === "std430";
    return { alignment: alignsWhole ? bytes * (lanes === 3 ? 4 : lanes) : bytes, size: bytes * lanes };
  }

  private repeated(element: Footprint, count: number, declaredStride: number | undefined): Footprint {
    const { alignment } = this.aggregate(element.alignment, 0);
    const stride = declaredStride ?? roundUp(element.size, alignment);
    // Vulkan's rules let nothing into the padding of the last element; HLSL's own do.
    return { alignment, size: this.rule === "hlslCbuffer" ? stride * (count - 1) + element.size : stride * count };
  }

  private aggregate(alignment: number, size: number): Footprint {
    const alignsToRegister = this.rule === "std140" || this.rule === "hlslCbuffer";
    return { alignment: alignsToRegister ? roundUp(alignment, REGISTER) : alignment, size };
  }

  /** A specialization constant counts with its default, as it does for the offsets that a front end assigns. */
  private lengthOf(array: Inst): number {
    const { ir } = this;
    const length = ir.op(array) === Op.TypeArray ? ir.operand(array, OpTypeArray.Length) : array;
    return ir.op(length) === Op.Constant || ir.op(length) === Op.SpecConstant
      ? ir.literal(length, OpConstant.Value)
      : 1;
  }
}
