import { type Inst, Section } from "../../ir/handles.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isVariable } from "../../spirv/opcodes.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { dataTypeOf, perRun, storageName } from "../environment/run.js";
import { isArrayType, isBlockType, membersOf, withoutArray, withoutArrays } from "../types/type-facts.js";
import {
  type AlignmentKind,
  LayoutMetrics,
  type MatrixLayout,
  NO_MATRIX_LAYOUT,
  roundUp,
  VEC4_BYTES,
} from "./layout-metrics.js";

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
    on(chains, (v, inst) => checkUntypedAccess(v, inst, v.ir.operand(inst, 0)));
    on(Op.UntypedArrayLengthKHR, (v, inst) => checkUntypedAccess(v, v.ir.operand(inst, 1), v.ir.operand(inst, 0)));
    on(Op.BufferPointerEXT, (v, inst) => {
      const pointee = v.ir.types.pointee(v.ir.typeOf(inst));
      if (pointee && v.isVulkan && !v.options.skipBlockLayout)
        checkMemory(v, v.ir.literal(v.ir.typeOf(inst), 0), pointee);
    });
    on(Op.Load, (v, inst) => checkUntypedAccess(v, v.ir.operand(inst, 0), v.ir.typeOf(inst)));
    on(Op.Store, (v, inst) => checkUntypedAccess(v, v.ir.operand(inst, 0), v.ir.typeOf(v.ir.operand(inst, 1))));
  },
  module(v) {
    const { ir } = v;
    if (!v.isVulkan || v.options.skipBlockLayout) return;
    for (let inst = ir.first(Section.Globals); inst; inst = ir.next(inst)) {
      if (isVariable(ir.op(inst))) {
        // Only a descriptor heap has a layout in UniformConstant, and it is reached through untyped pointers.
        if (ir.literal(inst, 0) !== StorageClass.UniformConstant)
          checkMemory(v, ir.literal(inst, 0), dataTypeOf(ir, inst));
      } else if (ir.types.storageClass(inst) === StorageClass.PhysicalStorageBuffer && ir.uses.isResultType(inst)) {
        checkMemory(v, StorageClass.PhysicalStorageBuffer, ir.types.pointee(inst));
      }
    }
  },
};

function checkUntypedAccess(v: Validation, pointer: Inst, type: Inst): void {
  const { ir } = v;
  if (!v.isVulkan || ir.op(ir.typeOf(pointer)) !== Op.TypeUntypedPointerKHR || v.options.skipBlockLayout) return;
  checkMemory(v, ir.literal(ir.typeOf(pointer), 0), type);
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

/** Checks each struct once for one kind of alignment. */
class LayoutChecker {
  private readonly metrics: LayoutMetrics;
  private readonly isRelaxed: boolean;
  private readonly seen = new Set<Inst>();
  private readonly placements = new Set<number>();
  private readonly pending: Inst[] = [];
  private storage = StorageClass.Uniform;

  constructor(
    private readonly v: Validation,
    private readonly kind: AlignmentKind,
  ) {
    this.isRelaxed = kind !== "scalar" && (v.options.relaxBlockLayout === true || v.env.apiVersion >= Version.V1_1);
    this.metrics = new LayoutMetrics(v, kind, this.isRelaxed);
  }

  check(root: Inst, storage: StorageClass): void {
    const { ir } = this.v;
    this.storage = storage;
    this.enqueue(root);
    for (let type = this.pending.pop(); type; type = this.pending.pop()) {
      if (ir.op(type) === Op.TypeStruct) this.checkStruct(type);
      else this.checkArrays(type, NO_MATRIX_LAYOUT);
    }
    if (this.isRelaxed) this.checkStraddles(root);
  }

  /** Whether a vector straddles depends on where its struct lies, so this visits a type once for each offset modulo 16. */
  private checkStraddles(root: Inst): void {
    const { v, metrics, placements } = this;
    const { ir } = v;
    const pending: [Inst, number][] = [];
    const place = (type: Inst, offset: number): void => {
      const key = type * VEC4_BYTES + (offset % VEC4_BYTES);
      if (ir.op(withoutArrays(v, type)) !== Op.TypeStruct || placements.has(key)) return;
      placements.add(key);
      pending.push([type, offset % VEC4_BYTES]);
    };
    place(root, 0);
    for (const [type, start] of pending) {
      if (isArrayType(ir, type)) {
        const stride = ir.decorations.value(type, Decoration.ArrayStride) ?? 0;
        const count = Math.min(ir.types.partCount(type) || 1, VEC4_BYTES);
        for (let i = 0; i < count; i++) place(ir.operand(type, 0), start + i * stride);
        continue;
      }
      ir.operands(type).forEach((part, member) => {
        const own = membersOf(v, type).value(member, Decoration.Offset) ?? 0;
        const offset = start + own;
        if (!metrics.isLoose(part)) place(part, offset);
        else if (straddles(offset, metrics.size(part, NO_MATRIX_LAYOUT))) {
          const where = `${offset % VEC4_BYTES} bytes after a 16-byte boundary`;
          this.fault(
            type,
            "straddle",
            `${this.memberName(type, member)} starts ${where}, and improperly straddles the next`,
            own === UNPLACED,
          );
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
    const rules = `${this.isRelaxed ? "relaxed " : ""}${this.kind} alignment`;
    this.v.fault(type, `layout/${code}`, `${problem} (${storageName(this.storage)} memory, ${rules})`, { isWarning });
  }

  private checkStruct(struct: Inst): void {
    const { v, metrics } = this;
    const { ir } = v;
    const members = membersOf(v, struct);
    const placed: { member: number; offset: number }[] = [];
    for (let member = 0; member < ir.operandCount(struct); member++) {
      const offset = members.value(member, Decoration.Offset);
      if (offset === UNPLACED) continue;
      if (offset !== undefined) placed.push({ member, offset });
      else if (!members.has(member, Decoration.OffsetIdEXT)) {
        this.fault(struct, "missing", `${this.memberName(struct, member)} needs an Offset`);
      }
    }
    let free = 0;
    for (const { member, offset } of placed.sort((a, b) => a.offset - b.offset)) {
      const type = ir.operand(struct, member);
      const matrices = metrics.matrixLayout(struct, member);
      const alignment = metrics.memberAlignment(type, matrices);
      const size = metrics.size(type, matrices);
      const place = (): string => `${this.memberName(struct, member)} is at offset ${offset}`;
      if (offset % alignment !== 0) this.fault(struct, "offset", `${place()}, which is not a multiple of ${alignment}`);
      else if (offset < free)
        this.fault(struct, "overlap", `${place()}, but the member before it takes ${free} bytes`, offset >= free >>> 0);
      if (ir.op(type) === Op.TypeRuntimeArray && member !== placed[placed.length - 1].member) {
        this.fault(struct, "overlap", `${place()}, but as a runtime array it must have the highest offset`);
      }
      if (ir.op(withoutArrays(v, type)) === Op.TypeMatrix) this.checkMatrix(struct, member, matrices);
      this.checkArrays(type, matrices);
      const isPadded = isArrayType(ir, type) || ir.op(type) === Op.TypeStruct;
      free = isPadded && this.kind !== "scalar" ? roundUp(offset + size, alignment) : offset + size;
    }
  }

  private checkMatrix(struct: Inst, member: number, matrices: MatrixLayout): void {
    const { v } = this;
    const members = membersOf(v, struct);
    const matrix = withoutArrays(v, v.ir.operand(struct, member));
    const alignment = this.metrics.alignment(matrix, matrices);
    const vectorSize = this.metrics.strideUnit(matrix, matrices);
    const stride = (): string => `the MatrixStride ${matrices.stride} of ${this.memberName(struct, member)}`;
    if (matrices.stride === 0) {
      this.fault(struct, "missing", `${this.memberName(struct, member)} needs a MatrixStride`);
    } else if (!members.has(member, Decoration.RowMajor) && !members.has(member, Decoration.ColMajor)) {
      this.fault(struct, "missing", `${this.memberName(struct, member)} needs RowMajor or ColMajor`);
    } else if (matrices.stride % alignment !== 0) {
      this.fault(struct, "stride", `${stride()} is not a multiple of ${alignment}`);
    } else if (matrices.stride < vectorSize) {
      this.fault(struct, "stride", `${stride()} cannot hold a vector of ${vectorSize} bytes`);
    }
  }

  /** Checks each array level of a type, and queues the struct within. */
  private checkArrays(outer: Inst, matrices: MatrixLayout): void {
    const { v, metrics } = this;
    const { ir } = v;
    const innermost = withoutArrays(v, outer);
    if (ir.op(innermost) === Op.TypeStruct) this.enqueue(innermost);
    for (let array = outer; innermost && array !== innermost; array = withoutArray(ir, array)) {
      const stride = ir.decorations.value(array, Decoration.ArrayStride);
      const alignment = metrics.alignment(array, matrices);
      const size = metrics.size(ir.operand(array, 0), matrices);
      if (stride === undefined) {
        if (isBlockType(ir, innermost) || ir.decorations.has(array, Decoration.ArrayStrideIdEXT)) continue;
        this.fault(array, "missing", `the array ${v.name(array)} needs an ArrayStride`);
      } else if (stride % alignment !== 0) {
        this.fault(
          array,
          "stride",
          `the ArrayStride ${stride} of ${v.name(array)} is not a multiple of ${alignment}`,
          stride === UNPLACED,
        );
      } else if (stride === 0 || stride < size) {
        this.fault(
          array,
          "stride",
          `the ArrayStride ${stride} of ${v.name(array)} cannot hold its ${size}-byte element`,
          stride > 0 && stride >= size >>> 0,
        );
      }
    }
  }

  private memberName(struct: Inst, member: number): string {
    return `member ${member} of ${this.v.name(struct)}`;
  }
}

function straddles(offset: number, size: number): boolean {
  return size <= VEC4_BYTES ? (offset % VEC4_BYTES) + size > VEC4_BYTES : offset % VEC4_BYTES !== 0;
}
