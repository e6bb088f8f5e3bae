import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { storageOf } from "../../ir/pointers.js";
import { forEachInModule } from "../../ir/traversal.js";
import { canChange } from "../../legality/memory.js";
import { Capability, Decoration, Op, OperandKind, StorageClass } from "../../spirv/enums.js";
import { enumerantName, instructions, opName } from "../../spirv/grammar.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { Derived, OpAccessChain, OpStore, OpTypePointer, OpVariable } from "../../spirv/operand-names.js";
import { isDebugInst } from "../debug/debug-insts.js";
import { forgetValue } from "../debug/lost-values.js";
import { refuse } from "../refusal.js";
import { elementOf, isArrayType } from "../resources/variables.js";
import { splitCopyMemory } from "../rewrite/split-copy.js";
import { inheritNonUniform } from "../rewrite/values.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { mergeRepeats } from "./remove-duplicates.js";

/** The instructions whose untyped form takes, before the same operands, the type that their base pointed to. */
const UNTYPED_FORMS: ReadonlyMap<Op, Op> = new Map([
  [Op.AccessChain, Op.UntypedAccessChainKHR],
  [Op.InBoundsAccessChain, Op.UntypedInBoundsAccessChainKHR],
  [Op.PtrAccessChain, Op.UntypedPtrAccessChainKHR],
  [Op.InBoundsPtrAccessChain, Op.UntypedInBoundsPtrAccessChainKHR],
  [Op.ArrayLength, Op.UntypedArrayLengthKHR],
]);

/** The instructions that mean the same whatever a pointer operand points to. */
const INDIFFERENT = [
  Op.EntryPoint,
  Op.Variable,
  Op.Load,
  Op.Store,
  Op.CopyMemory,
  Op.CopyObject,
  Op.Phi,
  Op.Select,
  Op.FunctionCall,
  Op.ReturnValue,
  Op.PtrEqual,
  Op.PtrNotEqual,
  Op.ConvertPtrToU,
  Op.Bitcast,
  Op.CompositeConstruct,
  Op.CompositeInsert,
];

export const convertToUntyped = wholeModulePass(
  {
    name: "convert-to-untyped",
    summary: "Uses the untyped pointers of SPV_KHR_untyped_pointers for all memory that has an explicit layout.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => {
    const classes = convertibleClasses(ir);
    const types = new Set(
      ir
        .children(Section.Globals)
        .filter((inst) => ir.op(inst) === Op.TypePointer && classes.has(ir.literal(inst, OpTypePointer.StorageClass))),
    );
    if (types.size === 0) return;
    forEachInModule(ir, (inst) => convertInstruction(ir, inst, types));
    for (const type of types) {
      for (const user of ir.uses.users(type)) if (ir.op(user) === Op.TypeForwardPointer) ir.erase(user);
      ir.rewrite(type, Op.TypeUntypedPointerKHR, [ir.literal(type, OpTypePointer.StorageClass)]);
    }
    const mayRepeat = [Op.TypeUntypedPointerKHR, Op.TypePointer, Op.TypeFunction];
    mergeRepeats(ir, Section.Globals, (inst) => mayRepeat.includes(ir.op(inst)));
    ir.features.require(Capability.UntypedPointersKHR);
    ir.features.requireExtension("SPV_KHR_untyped_pointers");
  },
);

function convertibleClasses(ir: Ir): Set<StorageClass | undefined> {
  const classes = new Set<StorageClass | undefined>([
    StorageClass.Uniform,
    StorageClass.StorageBuffer,
    StorageClass.PushConstant,
    StorageClass.PhysicalStorageBuffer,
  ]);
  if (hasExplicitWorkgroupLayout(ir)) classes.add(StorageClass.Workgroup);
  forEachInModule(ir, (inst) => {
    if (isAccessChain(ir.op(inst)) && classes.has(storageOf(ir, inst))) startAboveMatrix(ir, inst);
    ir.forEachOperand(inst, (def) => {
      const storage = ir.types.pointee(ir.typeOf(def)) ? storageOf(ir, def) : undefined;
      if (storage === undefined || !classes.has(storage) || canTakeUntyped(ir, inst, def)) return;
      const name = enumerantName(OperandKind.StorageClass, storage);
      refuse(ir, `this ${opName(ir.op(inst))} depends on the type of its ${name} pointer`, inst);
    });
  });
  return classes;
}

/** A matrix takes its layout from the struct member that it is reached through, so a chain must pass that member. */
function startAboveMatrix(ir: Ir, chain: Inst): void {
  for (let base = ir.operand(chain, OpAccessChain.Base); ; base = ir.operand(chain, OpAccessChain.Base)) {
    const isDerived = isAccessChain(ir.op(base)) || ir.op(base) === Op.CopyObject;
    if (!isDerived || ir.op(elementOf(ir, ir.types.pointee(ir.typeOf(base)))) !== Op.TypeMatrix) return;
    inheritNonUniform(ir, base, chain);
    ir.rewrite(chain, Op.AccessChain, [...ir.operands(base), ...ir.operands(chain, OpAccessChain.Indexes)]);
  }
}

function hasExplicitWorkgroupLayout(ir: Ir): boolean {
  if (!ir.features.has(Capability.WorkgroupMemoryExplicitLayoutKHR)) return false;
  const variables = ir
    .children(Section.Globals)
    .filter((inst) => ir.op(inst) === Op.Variable && storageOf(ir, inst) === StorageClass.Workgroup);
  const isBlock = (variable: Inst): boolean =>
    ir.decorations.has(ir.types.pointee(ir.typeOf(variable)), Decoration.Block);
  return variables.length > 0 && variables.every(isBlock);
}

function canTakeUntyped(ir: Ir, user: Inst, pointer: Inst): boolean {
  const op = ir.op(user);
  if (isAggregateInBufferBlock(ir, pointer)) return false;
  // A conversion with a rounding mode must be stored through a pointer to 16-bit floats (§2.16.2).
  if (op === Op.Store && ir.decorations.has(ir.operand(user, OpStore.Object), Decoration.FPRoundingMode)) return false;
  if (UNTYPED_FORMS.has(op)) {
    // The base type cannot be a pointer.
    const base = ir.types.pointee(ir.typeOf(pointer));
    return !ir.types.isPointer(base) && ir.op(elementOf(ir, base)) !== Op.TypeMatrix;
  }
  const isAnnotation = ir.parent(user) === Section.Names || ir.parent(user) === Section.Annotations;
  return INDIFFERENT.includes(op) || instructions.get(op)?.group === "Atomic" || isAnnotation || isDebugInst(ir, user);
}

/** Without its type, such a pointer would be held to the stricter layout rules of uniform blocks. */
function isAggregateInBufferBlock(ir: Ir, pointer: Inst): boolean {
  if (storageOf(ir, pointer) !== StorageClass.Uniform || !canChange(ir, pointer)) return false;
  const pointee = ir.types.pointee(ir.typeOf(pointer));
  const isAggregate = ir.op(pointee) === Op.TypeStruct || isArrayType(ir, pointee);
  if (!isAggregate || ir.decorations.has(elementOf(ir, pointee), Decoration.BufferBlock)) return false;
  return ir.types.contains(pointee, (part) => mayBreakUniformLayout(ir, part));
}

/** Uniform blocks round strides, and the space that an aggregate or a matrix takes, up to 16 bytes. */
function mayBreakUniformLayout(ir: Ir, type: Inst): boolean {
  const { decorations, types } = ir;
  const isOff = (bytes: number | undefined): boolean => bytes === undefined || bytes % 16 !== 0;
  if (isArrayType(ir, type)) return isOff(decorations.value(type, Decoration.ArrayStride));
  if (ir.op(type) !== Op.TypeStruct) return false;
  const isPlain = ir.operands(type).every((member) => types.isScalar(types.scalarOf(member)));
  const isLayout = (kind: Decoration): boolean => kind === Decoration.Offset || kind === Decoration.MatrixStride;
  const layout = decorations.ofMembers(type).filter(({ decoration }) => isLayout(decorations.kindOf(decoration)));
  return !isPlain && layout.some(({ decoration }) => isOff(decorations.valueOf(decoration)));
}

function convertInstruction(ir: Ir, inst: Inst, types: ReadonlySet<Inst>): void {
  const op = ir.op(inst);
  const isConverted = (index: number): boolean => types.has(ir.typeOf(ir.operand(inst, index)));
  const untyped = UNTYPED_FORMS.get(op);
  if (untyped && isConverted(0)) {
    ir.rewrite(inst, untyped, [ir.types.pointee(ir.typeOf(ir.operand(inst, Derived.Source))), ...ir.operands(inst)]);
  } else if (op === Op.Variable && types.has(ir.typeOf(inst))) {
    const dataType = ir.types.pointee(ir.typeOf(inst));
    ir.rewrite(inst, Op.UntypedVariableKHR, [
      ir.literal(inst, OpVariable.StorageClass),
      dataType,
      ...ir.operands(inst, OpVariable.Initializer),
    ]);
    // DebugGlobalVariable may name only an OpVariable.
    forgetValue(ir, inst);
  } else if (op === Op.CopyMemory && (isConverted(0) || isConverted(1))) splitCopyMemory(ir, inst);
}
