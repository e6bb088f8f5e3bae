import { type Inst, Section } from "../../ir/handles.js";
import { forEachWithin } from "../../ir/traversal.js";
import { Capability, Decoration, Op } from "../../spirv/enums.js";
import type { RuleFamily, Validation } from "../context.js";
import type { DescriptorKind, DescriptorLayout } from "../options.js";

/** Strides and offsets in descriptor heaps (SPV_EXT_descriptor_heap), for the device whose layouts the options give. */
export const descriptorLayoutRules: RuleFamily = {
  module(v) {
    const { ir, options } = v;
    if (!options.descriptorLayouts || options.skipBlockLayout || !v.isVulkan) return;
    if (!ir.features.has(Capability.DescriptorHeapEXT)) return;
    const accessed = accessedTypes(v);
    const layouts = new HeapLayouts(v);
    for (const inst of ir.children(Section.Globals)) layouts.add(inst, accessed.has(inst));
  },
};

/** The base types of untyped access chains, and their parts. */
function accessedTypes({ ir }: Validation): Set<Inst> {
  const types = new Set<Inst>();
  forEachWithin(ir, Section.Functions, (inst) => {
    const op = ir.op(inst);
    if (op === Op.UntypedAccessChainKHR || op === Op.UntypedInBoundsAccessChainKHR) types.add(ir.operand(inst, 0));
  });
  for (const type of types) ir.forEachOperand(type, (part) => types.add(part));
  return types;
}

function descriptorKind(op: Op): DescriptorKind | undefined {
  if (op === Op.TypeBufferEXT || op === Op.TypeAccelerationStructureKHR) return "buffer";
  if (op === Op.TypeImage || op === Op.TypeSampledImage) return "image";
  return op === Op.TypeSampler ? "sampler" : op === Op.TypeTensorARM ? "tensor" : undefined;
}

/** The layouts of the types that hold descriptors. What depends on a specialization constant is not checked. */
class HeapLayouts {
  private readonly layouts = new Map<Inst, DescriptorLayout>();

  constructor(private readonly v: Validation) {}

  /** Takes the globals in order. */
  add(type: Inst, isChecked: boolean): void {
    const op = this.v.ir.op(type);
    const kind = descriptorKind(op);
    let layout = kind && this.v.options.descriptorLayouts?.[kind];
    if (op === Op.TypeArray || op === Op.TypeRuntimeArray) layout = this.array(type, isChecked);
    else if (op === Op.TypeStruct) layout = this.struct(type, isChecked);
    if (layout) this.layouts.set(type, layout);
  }

  private array(type: Inst, isChecked: boolean): DescriptorLayout | undefined {
    const { ir } = this.v;
    const element = this.layouts.get(ir.operand(type, 0));
    const { decorations } = ir;
    const stride = this.bytesOf(
      decorations.find(type, Decoration.ArrayStrideIdEXT) || decorations.find(type, Decoration.ArrayStride),
    );
    if (!element || stride === undefined) return undefined;
    if (isChecked && stride % element.alignment !== 0) {
      this.fault(
        type,
        `the array stride ${stride} must be a multiple of the descriptors' alignment, ${element.alignment}`,
      );
    } else if (isChecked && stride < element.size) {
      this.fault(type, `the array stride ${stride} must be at least the element's size, ${element.size}`);
    }
    const length = ir.op(type) === Op.TypeArray ? (ir.constants.index(ir.operand(type, 1)) ?? 1) : 1;
    return { size: stride * (length - 1) + element.size, alignment: element.alignment };
  }

  private struct(type: Inst, isChecked: boolean): DescriptorLayout | undefined {
    const { ir } = this.v;
    const placed = ir.decorations.ofMembers(type).flatMap(({ member, decoration }) => {
      const kind = ir.decorations.kindOf(decoration);
      const isOffset =
        (kind === Decoration.Offset || kind === Decoration.OffsetIdEXT) && member < ir.operandCount(type);
      const layout = isOffset ? this.layouts.get(ir.operand(type, member)) : undefined;
      const offset = layout && this.bytesOf(decoration);
      return layout && offset !== undefined ? [{ member, offset, ...layout }] : [];
    });
    let whole: DescriptorLayout | undefined;
    for (const { member, offset, size, alignment } of placed.sort((a, b) => a.offset - b.offset)) {
      const place = `member ${member} at offset ${offset}`;
      if (isChecked && offset % alignment !== 0) this.fault(type, `${place} must be aligned to ${alignment}`);
      else if (isChecked && whole && offset < whole.size)
        this.fault(type, `${place} overlaps the bytes before ${whole.size}`);
      whole = { size: offset + size, alignment: Math.max(alignment, whole?.alignment ?? 1) };
    }
    return whole;
  }

  /** The parameter of a stride or offset decoration: a literal, a constant, or the size of a descriptor. */
  private bytesOf(decoration: Inst): number | undefined {
    if (!decoration) return undefined;
    const { ir } = this.v;
    const index = ir.decorations.parameterIndex(decoration);
    if (!ir.isIdOperand(decoration, index)) return ir.literal(decoration, index);
    const value = ir.operand(decoration, index);
    if (ir.op(value) !== Op.ConstantSizeOfEXT) return ir.constants.index(value);
    const kind = descriptorKind(ir.op(ir.operand(value, 0)));
    return kind && this.v.options.descriptorLayouts?.[kind]?.size;
  }

  private fault(type: Inst, message: string): void {
    this.v.fault(type, "layout/descriptor-heap", message);
  }
}
