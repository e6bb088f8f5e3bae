import {
  type EntryPoint,
  entryPoints,
  eraseGlobalVariables,
  findExecutionMode,
  hasVisibleInitializer,
} from "../../ir/entry-points.js";
import { type Inst, Role, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { mayPointToDecorated } from "../../legality/memory.js";
import { BuiltIn, Decoration, ExecutionMode, LinkageType, Op, StorageClass } from "../../spirv/enums.js";
import { isConstantOp, isSpecConstantOp, isTypeOp, isVariable } from "../../spirv/opcodes.js";
import { OpExecutionMode, OpExecutionModeId, OpTypeForwardPointer, OpVariable } from "../../spirv/operand-names.js";
import { accessesOf } from "../memory/accesses.js";
import { modulePass, type PassOptions } from "../pass.js";

export const eliminateDeadConst = modulePass(
  { name: "eliminate-dead-const", summary: "Removes constants that nothing uses." },
  (ir, { options }) => removeDeadGlobals(ir, options, { variables: "none", constants: true, types: false }),
);

export const eliminateDeadVariables = modulePass(
  { name: "eliminate-dead-variables", summary: "Removes global variables that nothing refers to." },
  (ir, { options }) => removeDeadGlobals(ir, options, { variables: "unlisted", constants: false, types: false }),
);

export interface GlobalKinds {
  /** "unlisted" leaves those that an entry point's interface lists. */
  readonly variables: "none" | "unlisted" | "any";
  readonly constants: boolean;
  /** Types, and with them imports of extended sets. */
  readonly types: boolean;
}

/** Globals refer only to earlier ones, so one sweep from the end finds whole dead chains. */
export function removeDeadGlobals(ir: Ir, options: PassOptions, kinds: GlobalKinds): void {
  const variables: Inst[] = [];
  let hasForwardPointer = false;
  for (let inst = ir.last(Section.Globals), before = inst; inst; inst = before) {
    before = ir.prev(inst);
    const op = ir.op(inst);
    hasForwardPointer ||= op === Op.TypeForwardPointer;
    if (isVariable(op)) {
      const unlists = kinds.variables === "any" && !options.preserveInterface;
      if (kinds.variables === "none" || !isDeadVariable(ir, inst, options, unlists)) continue;
      variables.push(inst);
      ir.erase(inst);
    } else if (isTypeOp(op)) {
      if (kinds.types && !ir.hasUses(inst) && !ir.uses.isResultType(inst)) ir.erase(inst);
    } else if (kinds.constants && !ir.hasUses(inst) && isDisposableConstant(ir, inst, options)) ir.erase(inst);
  }
  eraseGlobalVariables(ir, variables);
  for (const set of kinds.types ? ir.children(Section.Imports) : []) if (!ir.hasUses(set)) ir.erase(set);
  if (kinds.types && hasForwardPointer && removeDeadTypeCycles(ir)) removeDeadGlobals(ir, options, kinds);
}

/** A forward pointer uses its type, and may close a cycle, so there liveness has to be traced. Tells whether any went. */
function removeDeadTypeCycles(ir: Ir): boolean {
  const declaresType = (inst: Inst): boolean => isTypeOp(ir.op(inst)) || ir.op(inst) === Op.TypeForwardPointer;
  const declarations = ir.children(Section.Globals).filter(declaresType);
  const live = new Set(
    declarations.filter((type) => ir.uses.isResultType(type) || !ir.uses.users(type).every(declaresType)),
  );
  for (const type of live) ir.forEachOperand(type, (part) => live.add(part));
  const dead = declarations.filter(
    (inst) => !live.has(isTypeOp(ir.op(inst)) ? inst : ir.operand(inst, OpTypeForwardPointer.PointerType)),
  );
  for (const inst of dead) ir.erase(inst);
  return dead.length > 0;
}

function isDisposableConstant(ir: Ir, inst: Inst, options: PassOptions): boolean {
  const op = ir.op(inst);
  if (op !== Op.Undef && !isConstantOp(op)) return false;
  for (let use = ir.uses.firstWeak(inst); use; use = ir.uses.next(use))
    if (ir.uses.role(use) === Role.DebugUse) return false;
  if (options.preserveSpecConstants && isSpecConstantOp(op) && ir.decorations.has(inst, Decoration.SpecId))
    return false;
  // The WorkgroupSize built-in sets the size by being there.
  return !ir.decorations.has(inst, Decoration.BuiltIn) || repeatsLocalSize(ir, inst);
}

function repeatsLocalSize(ir: Ir, size: Inst): boolean {
  if (ir.op(size) !== Op.ConstantComposite || !ir.constants.isKnown(size)) return false;
  const valuesOf = (constants: readonly Inst[]): string => constants.map((each) => ir.constants.index(each)).join();
  const entries = entryPoints(ir);
  const isStatedFor = ({ fn }: EntryPoint): boolean => {
    const [literal, byId] = [ExecutionMode.LocalSize, ExecutionMode.LocalSizeId].map((mode) =>
      findExecutionMode(ir, fn, mode),
    );
    const stated = literal
      ? ir.operands(literal, OpExecutionMode.Mode + 1).join()
      : byId && valuesOf(ir.operands(byId, OpExecutionModeId.Mode + 1));
    return stated === valuesOf(ir.operands(size));
  };
  return entries.length > 0 && entries.every(isStatedFor);
}

function isDeadVariable(ir: Ir, variable: Inst, options: PassOptions, unlists: boolean): boolean {
  for (let use = ir.uses.first(variable); use; use = ir.uses.next(use)) {
    if (!unlists || ir.op(ir.uses.user(use)) !== Op.EntryPoint || actsByPresence(ir, variable)) return false;
  }
  const { decorations } = ir;
  if (options.preserveBindings && decorations.has(variable, Decoration.Binding)) return false;
  const linkage = decorations.find(variable, Decoration.LinkageAttributes);
  if (linkage && ir.literal(linkage, ir.operandCount(linkage) - 1) !== LinkageType.Import) return false;
  // SPV_NV_ray_tracing names a payload by its Location, not by its id.
  const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
  return storage <= StorageClass.StorageBuffer || !decorations.has(variable, Decoration.Location);
}

/** The next stage may expect an output, and a per-sample input makes the shader run per sample. */
function actsByPresence(ir: Ir, variable: Inst): boolean {
  if (hasVisibleInitializer(ir, variable)) return true;
  const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
  if (storage !== StorageClass.Input) return storage === StorageClass.Output || storage > StorageClass.StorageBuffer;
  const builtIn = ir.decorations.value(variable, Decoration.BuiltIn);
  if (builtIn === BuiltIn.SampleId || builtIn === BuiltIn.SamplePosition) return true;
  return mayPointToDecorated(ir, variable, Decoration.Sample) || ir.decorations.has(variable, Decoration.PassthroughNV);
}

/** Erases the stores to Private and Workgroup variables that nothing reads. */
export function removeUnreadStores(ir: Ir): void {
  for (let inst = ir.first(Section.Globals); inst; inst = ir.next(inst)) {
    const storage = ir.op(inst) === Op.Variable ? ir.literal(inst, OpVariable.StorageClass) : undefined;
    if (storage !== StorageClass.Private && storage !== StorageClass.Workgroup) continue;
    if (ir.decorations.has(inst, Decoration.Aliased) || ir.decorations.has(inst, Decoration.LinkageAttributes))
      continue;
    const accesses = accessesOf(ir, inst);
    if (accesses?.loads.length !== 0) continue;
    for (const store of accesses.stores) {
      if (!(effectsOf(ir, store) & Effect.Observable) && ir.isEditable(ir.functionOf(store))) ir.erase(store);
    }
  }
}
