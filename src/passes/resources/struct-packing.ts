import { BlockLayout, type Footprint, roundUp, VEC4_BYTES } from "../../analysis/block-layout.js";
import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { fail } from "../../spirv/diagnostic.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { OpConstant, OpMemberDecorate, OpTypeArray } from "../../spirv/operand-names.js";
import { quoted } from "../../spirv/strings.js";
import { flattenDecorationGroups } from "../module/flatten-decorations.js";
import { badArgument, modulePass } from "../pass.js";
import { refuse } from "../refusal.js";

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

const ALIGNMENTS = { std140: "extended", std430: "base", hlslCbuffer: "register", scalar: "scalar" } as const;
const BOOLEAN: Footprint = { alignment: 4, size: 4 };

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
    flattenDecorationGroups(ir);
    // A front end may also declare a copy of the struct, without offsets, for its local variables.
    const laidOut = named.filter((struct) => ir.decorations.findOnMember(struct, 0, Decoration.Offset));
    if (laidOut.length === 0) refuse(ir, `${quoted(name)} has no explicit layout to change`, named[0]);
    for (const struct of laidOut) pack(ir, struct, rule);
  },
);

/** A snapshot: packing a struct changes the size of those that hold it. */
function layoutUnder(ir: Ir, rule: Rule): BlockLayout {
  return new BlockLayout(ir, {
    alignment: ALIGNMENTS[rule],
    isRelaxed: false,
    // Vulkan's rules let nothing into the padding of the last element; HLSL's own do.
    padding: rule === "hlslCbuffer" ? "none" : "all",
    lengthOf: (array) => defaultLength(ir, array),
    opaque: () => BOOLEAN,
  });
}

function pack(ir: Ir, struct: Inst, rule: Rule): void {
  const layout = layoutUnder(ir, rule);
  const sizeBefore = layout.footprint(struct).size;
  const isComputed = (type: Inst): boolean =>
    ir.op(type) === Op.TypeArray && ir.op(ir.operand(type, OpTypeArray.Length)) === Op.SpecConstantOp;
  if (
    ir
      .operands(struct)
      .slice(0, -1)
      .some((member) => ir.types.contains(member, isComputed))
  )
    refuse(
      ir,
      "the length of an array in it is computed from specialization constants: freeze and fold them first",
      struct,
    );
  let end = 0;
  for (const member of layout.membersOf(struct)) {
    if (ir.op(member.offsetDecoration) !== Op.MemberDecorate) refuse(ir, "a member's offset is not a literal", struct);
    const { alignment, size } = layout.footprint(member.type, member);
    let offset = roundUp(end, alignment);
    if (rule === "hlslCbuffer" && (offset % VEC4_BYTES) + size > VEC4_BYTES) offset = roundUp(offset, VEC4_BYTES);
    ir.setLiteral(member.offsetDecoration, OpMemberDecorate.Decoration + 1, offset);
    const isPadded = (rule === "std140" || rule === "std430") && !ir.types.isVector(member.type);
    end = offset + (isPadded ? roundUp(size, alignment) : size);
  }
  const isNested = ir.uses
    .users(struct)
    .some((user) => ir.op(user) === Op.TypeStruct || ir.decorations.has(user, Decoration.ArrayStride));
  if (isNested && layoutUnder(ir, rule).footprint(struct).size > sizeBefore) {
    fail("pass/struct-packing", `under ${rule} the struct would outgrow its place in the types that contain it`);
  }
}

/** A specialization constant counts with its default, as it does for the offsets that a front end assigns. */
function defaultLength(ir: Ir, array: Inst): number {
  const length = ir.op(array) === Op.TypeArray ? ir.operand(array, OpTypeArray.Length) : array;
  return ir.op(length) === Op.Constant || ir.op(length) === Op.SpecConstant ? ir.literal(length, OpConstant.Value) : 1;
}
