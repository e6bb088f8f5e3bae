import { callGraphOf } from "../analysis/call-graph.js";
import { cfgOf } from "../analysis/cfg.js";
import { type BoundOperation, operationOf } from "../eval/operation.js";
import { constantValue, isModestType, type Value } from "../eval/value.js";
import { entryPoints } from "../ir/entry-points.js";
import { type Block, type Fn, type Inst, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { blockTypeOf, storageOf } from "../ir/pointers.js";
import { isDescriptorStorage } from "../legality/descriptors.js";
import { Op, StorageClass } from "../spirv/enums.js";
import { opName } from "../spirv/grammar.js";
import { isAccessChain, isSpecConstantOp } from "../spirv/opcodes.js";
import { OpAccessChain, OpVariable } from "../spirv/operand-names.js";
import { isGathering, isSubgroupOperation } from "./gathering-ops.js";
import { unsupported } from "./halt.js";
import { Layouts } from "./layout.js";

/** One value for each result of the module. Shaders cannot recurse, so calls need no frames of their own. */
export type Registers = Value[];

const STORAGE_CLASSES = new Set([
  StorageClass.UniformConstant,
  StorageClass.Input,
  StorageClass.Uniform,
  StorageClass.Output,
  StorageClass.Workgroup,
  StorageClass.Private,
  StorageClass.PushConstant,
  StorageClass.StorageBuffer,
]);

/** How faithfully a program computes with floats: see `float-noise.ts`. */
export type FloatMode = "exact" | "noisy";

/** The registers and the traits of a module, which must not change. */
export class Program {
  /** The registers at the start of a run: ordinary constants are in place, and all else is undefined. */
  readonly template: Registers = [undefined];
  /** The constants that depend on specialization, in order. */
  readonly specialized: Inst[] = [];
  /** What those that are OpSpecConstantOp compute. */
  readonly operations = new Map<Inst, BoundOperation>();
  readonly variables: Inst[] = [];
  /** Undefined if some array length depends on specialization. */
  readonly fixedLayouts: Layouts | undefined;
  /** The blocks that some path from an entry point reaches. */
  blockCount = 0;
  /** Whether invocations can affect one another, through derivatives, subgroup operations or barriers. */
  hasGatherings = false;
  /** Whether it has an array of descriptors that is not always indexed by constants. */
  indexesDescriptors = false;
  instructionCount = 0;
  /** A register by handle; 0 for what cannot be run. A loop header's register counts its rounds. */
  private readonly registers: Int32Array;
  private readonly blockIndices = new Map<Block, number>();

  constructor(
    readonly ir: ReadonlyIr,
    readonly floatMode: FloatMode = "exact",
    /** Whether runs note how lanes share their stores. It becomes true for a module with subgroup operations. */
    public watchesStores = false,
  ) {
    this.registers = new Int32Array(ir.handleBound);
    let hasFixedLengths = true;
    for (let inst = ir.first(Section.Globals); inst; inst = ir.next(inst)) {
      if (ir.typeOf(inst)) this.addGlobal(inst);
      else if (ir.op(inst) === Op.TypeArray && ir.types.partCount(inst) === 0) hasFixedLengths = false;
    }
    this.fixedLayouts = hasFixedLengths ? new Layouts(ir, () => 0) : undefined;
    const calls = callGraphOf(ir);
    const functions = new Set(entryPoints(ir).map((entry) => entry.fn));
    for (const fn of functions) {
      if (!ir.entryBlock(fn)) continue;
      this.addFunction(fn);
      for (const callee of calls.callees(fn)) functions.add(callee);
    }
  }

  /** Whether runs must know which invocations execute an instruction together. */
  get tracksInstances(): boolean {
    return this.hasGatherings || this.watchesStores || this.indexesDescriptors;
  }

  register(inst: Inst): number {
    return this.registers[inst] || unsupported(`this use of ${opName(this.ir.op(inst))}`);
  }

  /** The register of one operand. */
  operand(inst: Inst, index: number): number {
    return this.register(this.ir.operand(inst, index));
  }

  blockIndex(block: Block): number {
    return this.blockIndices.get(block) ?? 0;
  }

  private allocate(inst: Inst, value?: Value): void {
    this.registers[inst] = this.template.push(value) - 1;
  }

  private addGlobal(inst: Inst): void {
    const { ir } = this;
    const op = ir.op(inst);
    for (let i = 0; i < ir.operandCount(inst); i++) {
      if (ir.isIdOperand(inst, i) && !this.registers[ir.operand(inst, i)]) return;
    }
    if (op !== Op.Undef && !isModestType(ir, ir.typeOf(inst))) return;
    if (op === Op.Variable) {
      if (!STORAGE_CLASSES.has(ir.literal(inst, OpVariable.StorageClass))) return;
      this.variables.push(inst);
      this.indexesDescriptors ||= isIndexedDescriptorArray(ir, inst);
      this.allocate(inst);
    } else if (op === Op.Undef || op === Op.Constant || op === Op.ConstantTrue || op === Op.ConstantFalse) {
      this.allocate(inst, constantValue(ir, inst));
    } else if (op === Op.ConstantNull) {
      const isAddress = ir.types.storageClass(ir.typeOf(inst)) === StorageClass.PhysicalStorageBuffer;
      this.allocate(inst, isAddress ? 0n : constantValue(ir, inst));
    } else if (op === Op.ConstantComposite && ir.constants.isKnown(inst)) {
      const parts = ir.operands(inst).map((part) => this.template[this.registers[part]]);
      this.allocate(inst, parts);
    } else if (isSpecConstantOp(op) || isCompositeConstant(op)) {
      const operation = op === Op.SpecConstantOp ? operationOf(ir, inst) : undefined;
      if (operation) this.operations.set(inst, operation);
      else if (op === Op.SpecConstantOp) return;
      this.specialized.push(inst);
      this.allocate(inst);
    }
  }

  private addFunction(fn: Fn): void {
    const { ir } = this;
    for (const parameter of ir.parameters(fn)) this.allocate(parameter);
    for (const block of cfgOf(ir, fn).order) {
      this.blockIndices.set(block, this.blockCount++);
      if (ir.flow.isLoopHeader(block)) this.allocate(block, 0);
      for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
        if (ir.typeOf(inst)) this.allocate(inst);
        this.instructionCount++;
        this.hasGatherings ||= isGathering(ir.op(inst));
        this.watchesStores ||= isSubgroupOperation(ir.op(inst));
      }
    }
  }
}

function isCompositeConstant(op: Op): boolean {
  return op === Op.ConstantComposite || op === Op.ConstantCompositeReplicateEXT;
}

function isIndexedDescriptorArray(ir: ReadonlyIr, variable: Inst): boolean {
  const [type, element] = [ir.types.pointee(ir.typeOf(variable)), blockTypeOf(ir, variable)];
  if (!isDescriptorStorage(storageOf(ir, variable)) || type === element) return false;
  const picksOne = (user: Inst): boolean =>
    isAccessChain(ir.op(user)) &&
    ir.types.partType(type, 0) === element &&
    ir.operandCount(user) > OpAccessChain.Base + 1 &&
    ir.constants.isAny(ir.operand(user, OpAccessChain.Base + 1));
  return !ir.uses.users(variable).every((user) => ir.isGlobal(user) || picksOne(user));
}
