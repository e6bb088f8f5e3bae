import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { forEachInModule } from "../../ir/traversal.js";
import { Capability, Dim, ImageFormat, Op, OperandKind, Scope, StorageClass } from "../../spirv/enums.js";
import { Category, categoryOf, enumerants, type GrammarEntry, instructions } from "../../spirv/grammar.js";
import { OpExtInst, OpImageRead, OpImageWrite, OpTypePointer } from "../../spirv/operand-names.js";

/** What a module's instructions call for, its own declarations of capabilities aside. */
export class RequiredFeatures {
  /** The grammar's entry for every opcode, extended instruction and enumerant in use. */
  readonly entries = new Set<GrammarEntry>();
  /** Every capability that could be what enables something. Where any of several would do, all are here. */
  readonly capabilities = new Set<Capability>();

  constructor(private readonly ir: Ir) {
    forEachInModule(ir, (inst) => {
      if (ir.op(inst) === Op.Capability) return;
      this.noteGrammar(inst);
      this.noteProse(inst);
    });
    for (const entry of this.entries) this.need(...entry.capabilities);
    if (!ir.first(Section.EntryPoints)) this.need(Capability.Linkage);
  }

  private need(...capabilities: readonly Capability[]): void {
    for (const capability of capabilities) this.capabilities.add(capability);
  }

  private use(entry: GrammarEntry | undefined): void {
    if (entry) this.entries.add(entry);
  }

  private noteGrammar(inst: Inst): void {
    const { ir } = this;
    this.use(instructions.get(ir.op(inst)));
    const kinds = ir.syntax.operandKinds(inst);
    for (let i = 0; i < ir.operandCount(inst); i++) {
      const kind: OperandKind = kinds[i];
      const word = ir.literal(inst, i);
      if (kind === OperandKind.LiteralExtInstInteger)
        this.use(ir.syntax.importOf(ir.operand(inst, OpExtInst.Set))?.table?.get(word));
      else if (kind === OperandKind.LiteralSpecConstantOpInteger) this.use(instructions.get(word));
      else if (kind === OperandKind.IdScope) this.noteScope(ir.constants.index(ir.operand(inst, i)));
      else if (categoryOf(kind) === Category.ValueEnum) this.use(enumerants(kind).get(word));
      else if (categoryOf(kind) === Category.BitEnum) {
        for (let bits = word; bits !== 0; bits &= bits - 1) this.use(enumerants(kind).get((bits & -bits) >>> 0));
      }
    }
  }

  private noteScope(scope: Scope | undefined): void {
    if (scope === undefined || scope === Scope.Device) this.need(Capability.VulkanMemoryModelDeviceScope);
    if (scope === undefined || scope === Scope.ShaderCallKHR) this.need(Capability.RayTracingKHR);
    if (scope === undefined || scope === Scope.Subgroup) {
      this.need(Capability.GroupNonUniform, Capability.SubgroupBallotKHR, Capability.SubgroupVoteKHR);
    }
  }

  /** The requirements that the specification states in words (§3.2.30), which the grammar lacks. */
  private noteProse(inst: Inst): void {
    const { ir } = this;
    switch (ir.op(inst)) {
      case Op.TypeInt:
      case Op.TypeFloat:
        this.noteNumberType(inst);
        break;
      case Op.TypePointer:
      case Op.TypeUntypedPointerKHR:
        this.notePointerType(inst);
        break;
      case Op.TypeImage:
        this.noteImageType(inst);
        break;
      case Op.ImageRead:
      case Op.ImageSparseRead:
        if (this.lacksFormat(ir.operand(inst, OpImageRead.Image))) this.need(Capability.StorageImageReadWithoutFormat);
        break;
      case Op.ImageWrite:
        if (this.lacksFormat(ir.operand(inst, OpImageWrite.Image)))
          this.need(Capability.StorageImageWriteWithoutFormat);
        break;
    }
  }

  private noteNumberType(type: Inst): void {
    const { ir } = this;
    const width = ir.types.width(type);
    const isInt = ir.types.isInt(type);
    if (width === 64) this.need(...(isInt ? [Capability.Int64, Capability.Int64Atomics] : [Capability.Float64]));
    if (width !== 16 && width !== 8) return;
    const arithmetic = width === 8 ? Capability.Int8 : isInt ? Capability.Int16 : Capability.Float16;
    this.need(arithmetic);
    // Without arithmetic, it is a storage capability that allows the type to be declared at all.
    if (!ir.features.has(arithmetic))
      for (const [, , each] of NARROW_STORAGE.filter(([bits]) => bits === width)) this.need(each);
  }

  private notePointerType(pointer: Inst): void {
    const { types } = this.ir;
    const pointee = types.pointee(pointer);
    for (const [width, classes, capability] of NARROW_STORAGE) {
      if (!classes.includes(this.ir.literal(pointer, OpTypePointer.StorageClass))) continue;
      if (!pointee || types.contains(pointee, (part) => types.width(part) === width)) this.need(capability);
    }
  }

  private noteImageType(type: Inst): void {
    const [, dim, , isArrayed, isMultisampled, sampled] = this.ir.operands(type) as number[];
    if (dim === Dim.Cube && isArrayed) this.need(Capability.SampledCubeArray, Capability.ImageCubeArray);
    if (dim === Dim.Buffer) this.need(Capability.ImageBuffer);
    if (dim === Dim.Rect) this.need(Capability.ImageRect);
    if (dim === Dim.Dim1D) this.need(Capability.Image1D);
    if (isMultisampled && sampled !== 1) this.need(Capability.StorageImageMultisample);
    if (isMultisampled && sampled !== 1 && isArrayed) this.need(Capability.ImageMSArray);
  }

  private lacksFormat(image: Inst): boolean {
    const [, dim, , , , , format] = this.ir.operands(this.ir.typeOf(image)) as number[];
    return format === ImageFormat.Unknown && dim !== Dim.SubpassData;
  }
}

const BUFFERS = [StorageClass.StorageBuffer, StorageClass.PhysicalStorageBuffer, StorageClass.Uniform];

/** The capabilities that let some storage classes hold numbers of a width. */
export const NARROW_STORAGE: readonly (readonly [number, readonly StorageClass[], Capability])[] = [
  [16, BUFFERS, Capability.StorageBuffer16BitAccess],
  [16, [StorageClass.Uniform], Capability.UniformAndStorageBuffer16BitAccess],
  [16, [StorageClass.PushConstant], Capability.StoragePushConstant16],
  [16, [StorageClass.Input, StorageClass.Output], Capability.StorageInputOutput16],
  [8, BUFFERS, Capability.StorageBuffer8BitAccess],
  [8, [StorageClass.Uniform], Capability.UniformAndStorageBuffer8BitAccess],
  [8, [StorageClass.PushConstant], Capability.StoragePushConstant8],
];
