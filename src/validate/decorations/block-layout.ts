import {
  BlockLayout,
  type Footprint,
  type MemberLayout,
  roundUp,
  strideDecoration,
  VEC4_BYTES,
} from "../../analysis/block-layout.js";
import { type Inst, Section } from "../../ir/handles.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isVariable } from "../../spirv/opcodes.js";
import {
  OpLoad,
  OpStore,
  OpTypePointer,
  OpUntypedAccessChainKHR,
  OpUntypedArrayLengthKHR,
  OpVariable,
} from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { dataTypeOf, perRun, storageName } from "../environment/run.js";
import type { DescriptorKind } from "../options.js";
import { Holds, holds, isArrayType, isBlockType, withoutArray, withoutArrays } from "../types/type-facts.js";

/** The three alignments of Vulkan's "Offset and Stride Assignment". */
type AlignmentKind = "scalar" | "base" | "extended";

/** spirv-val does not check where a member at this offset lies. */
const UNPLACED = 0xffffffff;

/** Vulkan's "Offset and Stride Assignment", for all memory that is explicitly laid out. */
export const blockLayoutRules: RuleFamily = {
  instructions(on) {
    const chains = [
      Op.UntypedAccessChainKHR,
      Op.UntypedInBoundsAccessChainKHR,
      Op.UntypedPtrAccessChainKHR,
      Op.UntypedInBoundsPtrAccessChainKHR,
    ];
    on(chains, (v, inst) => checkUntypedAccess(v, inst, v.ir.operand(inst, OpUntypedAccessChainKHR.BaseType)));
    on(Op.UntypedArrayLengthKHR, (v, inst) =>
      checkUntypedAccess(
        v,
        v.ir.operand(inst, OpUntypedArrayLengthKHR.Pointer),
        v.ir.operand(inst, OpUntypedArrayLengthKHR.Structure),
      ),
    );
    on(Op.BufferPointerEXT, (v, inst) => {
      const pointee = v.ir.types.pointee(v.ir.typeOf(inst));
      if (pointee && v.isVulkan && !v.options.skipBlockLayout)
        checkMemory(v, v.ir.literal(v.ir.typeOf(inst), OpTypePointer.StorageClass), pointee);
    });
    on(Op.Load, (v, inst) => checkUntypedAccess(v, v.ir.operand(inst, OpLoad.Pointer), v.ir.typeOf(inst)));
    on(Op.Store, (v, inst) =>
      checkUntypedAccess(v, v.ir.operand(inst, OpStore.Pointer), v.ir.typeOf(v.ir.operand(inst, OpStore.Object))),
    );
  },
  module(v) {
    const { ir } = v;
    if (!v.isVulkan || v.options.skipBlockLayout) return;
    for (let inst = ir.first(Section.Globals); inst; inst = ir.next(inst)) {
      if (isVariable(ir.op(inst))) {
        // Only a descriptor heap has a layout in UniformConstant, and it is reached through untyped pointers.
        if (ir.literal(inst, OpVariable.StorageClass) !== StorageClass.UniformConstant)
          checkMemory(v, ir.literal(inst, OpVariable.StorageClass), dataTypeOf(ir, inst));
      } else if (ir.types.storageClass(inst) === StorageClass.PhysicalStorageBuffer && ir.uses.isResultType(inst)) {
        checkMemory(v, StorageClass.PhysicalStorageBuffer, ir.types.pointee(inst));
      }
    }
  },
};

function checkUntypedAccess(v: Validation, pointer: Inst, type: Inst): void {
  const { ir } = v;
  if (!v.isVulkan || ir.op(ir.typeOf(pointer)) !== Op.TypeUntypedPointerKHR || v.options.skipBlockLayout) return;
  checkMemory(v, ir.literal(ir.typeOf(pointer), OpTypePointer.StorageClass), type);
}

function alignmentKind(v: Validation, storage: StorageClass, type: Inst): AlignmentKind | undefined {
  const { ir, options } = v;
  switch (storage) {
    case StorageClass.Workgroup:
      if (!isBlockType(ir, type)) return undefined;
      return options.workgroupScalarBlockLayout ? "scalar" : "base";
    case StorageClass.Uniform:
      if (options.scalarBlockLayout) return "scalar";
      return options.uniformBufferStandardLayout || ir.decorations.has(type, Decoration.BufferBlock)
        ? "base"
        : "extended";
    case StorageClass.UniformConstant:
    case StorageClass.StorageBuffer:
    case StorageClass.PushConstant:
    case StorageClass.PhysicalStorageBuffer:
      return options.scalarBlockLayout ? "scalar" : "base";
    default:
      return undefined;
  }
}

const checkers = perRun(() => new Map<AlignmentKind, LayoutChecker>());

function checkMemory(v: Validation, storage: StorageClass, type: Inst): void {
  // An array of blocks is an array of descriptors, which has no layout of its own.
  const element = withoutArrays(v, type);
  const laidOut = isBlockType(v.ir, element) ? element : type;
  const kind = alignmentKind(v, storage, laidOut);
  if (!kind) return;
  const checker = checkers(v).get(kind) ?? new LayoutChecker(v, kind);
  checkers(v).set(kind, checker);
  checker.check(laidOut, storage);
}

const DESCRIPTOR_KINDS: ReadonlyMap<Op, DescriptorKind> = new Map([
  [Op.TypeBufferEXT, "buffer"],
  [Op.TypeAccelerationStructureKHR, "buffer"],
  [Op.TypeImage, "image"],
  [Op.TypeSampler, "sampler"],
  [Op.TypeTensorARM, "tensor"],
]);

/** What a descriptor takes in a heap (SPV_EXT_descriptor_heap), on the device that the options describe. */
function opaqueFootprint({ ir, options }: Validation, type: Inst): Footprint | undefined {
  const kind = DESCRIPTOR_KINDS.get(ir.op(type));
  return ir.types.isBool(type) ? { alignment: 1, size: 1 } : kind && options.descriptorLayouts?.[kind];
}

/** Checks each struct once for one kind of alignment. What specialization or an unknown device decides is left out. */
class LayoutChecker {
  private readonly layout: BlockLayout;
  private readonly seen = new Set<Inst>();
  private readonly placements = new Set<number>();
  private readonly pending: Inst[] = [];
  private storage = StorageClass.Uniform;

  constructor(
    private readonly v: Validation,
    private readonly kind: AlignmentKind,
  ) {
    this.layout = new BlockLayout(v.ir, {
      alignment: kind,
      isRelaxed: kind !== "scalar" && (v.options.relaxBlockLayout === true || v.env.apiVersion >= Version.V1_1),
      padding: "columns",
      lengthOf: (array) => v.ir.types.partCount(array),
      opaque: (type) => opaqueFootprint(v, type),
    });
  }

  check(root: Inst, storage: StorageClass): void {
    const { ir } = this.v;
    this.storage = storage;
    this.enqueue(root);
    for (let type = this.pending.pop(); type; type = this.pending.pop()) {
      if (ir.op(type) === Op.TypeStruct) this.checkStruct(type);
      else this.checkArrays(type);
    }
    if (this.layout.rules.isRelaxed) this.checkStraddles(root);
  }

  /** Whether a vector straddles depends on where its struct lies, so this visits a type once for each offset modulo 16. */
  private checkStraddles(root: Inst): void {
    const { v, layout, placements } = this;
    const { ir } = v;
    const pending: [Inst, number][] = [];
    const place = (type: Inst, offset: number | undefined): void => {
      if (offset === undefined || ir.op(withoutArrays(v, type)) !== Op.TypeStruct) return;
      const key = type * VEC4_BYTES + (offset % VEC4_BYTES);
      if (placements.size < placements.add(key).size) pending.push([type, offset % VEC4_BYTES]);
    };
    place(root, 0);
    for (const [type, start] of pending) {
      if (isArrayType(ir, type)) {
        const stride = layout.bytesOf(strideDecoration(ir, type)) ?? 0;
        const count = Math.min(ir.types.partCount(type) || 1, VEC4_BYTES);
        for (let i = 0; i < count; i++) place(withoutArray(ir, type), start + i * stride);
        continue;
      }
      layout.membersOf(type).forEach((member, index) => {
        const own = layout.bytesOf(member.offsetDecoration);
        if (own === undefined) return;
        const offset = start + own;
        if (!layout.isLoose(member.type)) place(member.type, offset);
        else if (straddles(offset, layout.footprint(member.type).size)) {
          const where = `${offset % VEC4_BYTES} bytes after a 16-byte boundary`;
          const problem = `${this.memberName(type, index)} starts ${where}, and improperly straddles the next`;
          this.fault(type, "layout/straddle", problem, own === UNPLACED);
        }
      });
    }
  }

  private enqueue(type: Inst): void {
    if (this.seen.has(type)) return;
    this.seen.add(type);
    this.pending.push(type);
  }

  /** spirv-val skips an offset or stride of all ones, and lets sizes wrap at 32 bits: what that hides is a warning. */
  private fault(type: Inst, code: string, problem: string, isWarning = false): void {
    const { v } = this;
    const rules = `${this.layout.rules.isRelaxed ? "relaxed " : ""}${this.kind} alignment`;
    const isOfDevice = v.options.descriptorLayouts && code !== "layout/missing" && holds(v, type, Holds.Descriptor);
    const message = `${problem} (${storageName(this.storage)} memory, ${rules})`;
    v.fault(type, isOfDevice ? "layout/descriptor-heap" : code, message, { isWarning });
  }

  private checkStruct(struct: Inst): void {
    const { v, layout } = this;
    const { ir } = v;
    const placed: { index: number; member: MemberLayout; offset: number }[] = [];
    layout.membersOf(struct).forEach((member, index) => {
      const offset = layout.bytesOf(member.offsetDecoration);
      if (offset !== undefined && offset !== UNPLACED) placed.push({ index, member, offset });
      else if (!member.offsetDecoration)
        this.fault(struct, "layout/missing", `${this.memberName(struct, index)} needs an Offset`);
    });
    let free = 0;
    for (const { index, member, offset } of placed.sort((a, b) => a.offset - b.offset)) {
      const { type } = member;
      const alignment = layout.memberAlignment(member);
      const { size } = layout.footprint(type, member);
      const place = (): string => `${this.memberName(struct, index)} is at offset ${offset}`;
      if (offset % alignment !== 0)
        this.fault(struct, "layout/offset", `${place()}, which is not a multiple of ${alignment}`);
      else if (offset < free) {
        this.fault(
          struct,
          "layout/overlap",
          `${place()}, but the member before it takes ${free} bytes`,
          offset >= free >>> 0,
        );
      }
      if (ir.op(type) === Op.TypeRuntimeArray && index !== placed[placed.length - 1].index) {
        this.fault(struct, "layout/overlap", `${place()}, but as a runtime array it must have the highest offset`);
      }
      if (ir.op(withoutArrays(v, type)) === Op.TypeMatrix) this.checkMatrix(struct, index, member);
      this.checkArrays(type, member);
      const isPadded = isArrayType(ir, type) || ir.op(type) === Op.TypeStruct;
      free = isPadded && this.kind !== "scalar" ? roundUp(offset + size, alignment) : offset + size;
    }
  }

  private checkMatrix(struct: Inst, index: number, member: MemberLayout): void {
    const { matrixStride, isRowMajor, isColumnMajor } = member;
    const matrix = withoutArrays(this.v, member.type);
    const { alignment } = this.layout.footprint(matrix, member);
    const { size } = this.layout.line(matrix, isRowMajor);
    const stride = (): string => `the MatrixStride ${matrixStride} of ${this.memberName(struct, index)}`;
    if (matrixStride === 0) {
      this.fault(struct, "layout/missing", `${this.memberName(struct, index)} needs a MatrixStride`);
    } else if (!isRowMajor && !isColumnMajor) {
      this.fault(struct, "layout/missing", `${this.memberName(struct, index)} needs RowMajor or ColMajor`);
    } else if (matrixStride % alignment !== 0) {
      this.fault(struct, "layout/stride", `${stride()} is not a multiple of ${alignment}`);
    } else if (matrixStride < size) {
      this.fault(struct, "layout/stride", `${stride()} cannot hold a vector of ${size} bytes`);
    }
  }

  /** Checks each array level of a type, and queues the struct within. Like spirv-val, it stops at an unknown stride. */
  private checkArrays(outer: Inst, member?: MemberLayout): void {
    const { v, layout } = this;
    const { ir } = v;
    const innermost = withoutArrays(v, outer);
    for (let array = outer; innermost && array !== innermost; array = withoutArray(ir, array)) {
      const decoration = strideDecoration(ir, array);
      const stride = layout.bytesOf(decoration);
      if (stride !== undefined) this.checkStride(array, stride, member);
      else if (decoration) return;
      else if (!isBlockType(ir, innermost))
        this.fault(array, "layout/missing", `the array ${v.name(array)} needs an ArrayStride`);
    }
    if (ir.op(innermost) === Op.TypeStruct) this.enqueue(innermost);
  }

  private checkStride(array: Inst, stride: number, member: MemberLayout | undefined): void {
    const { v, layout } = this;
    const { alignment } = layout.footprint(array, member);
    const { size } = layout.footprint(withoutArray(v.ir, array), member);
    const reject = (problem: string, isWarning: boolean): void =>
      this.fault(array, "layout/stride", `the ArrayStride ${stride} of ${v.name(array)} ${problem}`, isWarning);
    if (stride % alignment !== 0) reject(`is not a multiple of ${alignment}`, stride === UNPLACED);
    else if (stride === 0 || stride < size)
      reject(`cannot hold its ${size}-byte element`, stride > 0 && stride >= size >>> 0);
  }

  private memberName(struct: Inst, member: number): string {
    return `member ${member} of ${this.v.name(struct)}`;
  }
}

function straddles(offset: number, size: number): boolean {
  return size <= VEC4_BYTES ? (offset % VEC4_BYTES) + size > VEC4_BYTES : offset % VEC4_BYTES !== 0;
}
