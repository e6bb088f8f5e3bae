// Runs a module that has NonSemantic.Shader.DebugInfo.100, and logs what a debugger would show for each variable.
import { decode } from "../../src/format/decode.js";
import { runIr } from "../../src/interpret/run.js";
import { addGlobalVariable, Builder } from "../../src/ir/builder.js";
import { type Inst, NONE, Section } from "../../src/ir/handles.js";
import type { Ir } from "../../src/ir/ir.js";
import { rootPointer } from "../../src/ir/pointers.js";
import { debugOpOf } from "../../src/passes/debug/debug-insts.js";
import { DebugOp, Decoration, Op, StorageClass } from "../../src/spirv/enums.js";

const LOG_SET = 7;
/** Larger aggregates would make the log too long. */
const MAX_PARTS = 16;

/** The values that `optimized` gives its variables although they never have them in `original`. */
export function falseValues(original: Uint8Array, optimized: Uint8Array): { claimed: number; wrong: string[] } {
  const [real, claimed] = [new ValueLog(decode(original)).run(true), new ValueLog(decode(optimized)).run(false)];
  const isWrong = ([part, values]: [string, Set<unknown>]): string[] =>
    [...values].filter((value) => value !== null && !real?.get(part)?.has(value)).map((value) => `${part} = ${value}`);
  return real && claimed ? { claimed: claimed.size, wrong: [...claimed].flatMap(isWrong) } : { claimed: 0, wrong: [] };
}

class ValueLog {
  private readonly uint: Inst;
  private readonly buffer: Inst;
  private readonly length: Inst;
  /** The scalar part of a variable that each entry of the log is about, by the entry's first word. */
  private readonly parts: string[] = [];

  constructor(private readonly ir: Ir) {
    this.uint = ir.types.int(32, false);
    const array = ir.append(Section.Globals, ir.create(Op.TypeRuntimeArray, NONE, [this.uint]));
    ir.decorations.add(array, Decoration.ArrayStride, 4);
    const block = ir.append(Section.Globals, ir.create(Op.TypeStruct, NONE, [array]));
    ir.decorations.add(block, Decoration.Block);
    ir.decorations.addToMember(block, 0, Decoration.Offset, 0);
    this.buffer = addGlobalVariable(ir, StorageClass.StorageBuffer, block);
    ir.decorations.add(this.buffer, Decoration.DescriptorSet, LOG_SET);
    ir.decorations.add(this.buffer, Decoration.Binding, 0);
    const pointer = ir.types.pointer(StorageClass.Private, this.uint);
    this.length = ir.append(
      Section.Globals,
      ir.create(Op.Variable, pointer, [StorageClass.Private, ir.constants.uint(0)]),
    );
  }

  /** The values of each part, from DebugValue and, if wanted, from memory. Undefined if the run does not finish. */
  run(readsMemory: boolean): Map<string, Set<unknown>> | undefined {
    const { ir } = this;
    for (const inst of ir.bodies().flatMap((fn) => ir.blocks(fn).flatMap((block) => ir.children(block)))) {
      const op = debugOpOf(ir, inst);
      if (op === DebugOp.DebugValue) {
        const path = ir.operands(inst, 5).map((index) => `.${ir.constants.index(index)}`);
        this.log(Builder.before(ir, inst), this.nameOf(inst) + path.join(""), ir.operand(inst, 3));
      } else if (readsMemory && op === DebugOp.DebugDeclare) this.logMemory(inst, ir.operand(inst, 3));
      else if (readsMemory && ir.op(inst) === Op.Store) this.logMemory(inst, rootPointer(ir, ir.operand(inst, 0)));
    }
    const { status, outputs } = runIr(ir, { inputs: { workgroups: [1], invocations: 1 }, stepLimit: 5_000_000 });
    if (status !== "finished") return undefined;
    const words = Object.entries(outputs).find(([name]) => name.includes(`set ${LOG_SET}`))?.[1] ?? [];
    const values = new Map<string, Set<unknown>>();
    for (let i = 0; i < words.length; i += 2) {
      const part = this.parts[Number(words[i].value)];
      values.set(part, (values.get(part) ?? new Set()).add(words[i + 1].value));
    }
    return values;
  }

  /** DebugGlobalVariable begins like DebugLocalVariable, so a global keeps its name when it becomes local. */
  private nameOf(description: Inst): string {
    const { ir } = this;
    const isGlobal = debugOpOf(ir, description) === DebugOp.DebugGlobalVariable;
    const variable = isGlobal ? description : ir.operand(description, 2);
    return `${ir.string(ir.operand(variable, 2), 0)}:${ir.constants.index(ir.operand(variable, 5))}`;
  }

  private logMemory(after: Inst, variable: Inst): void {
    const { ir } = this;
    const storage = ir.types.storageClass(ir.typeOf(variable));
    if (storage !== StorageClass.Function && storage !== StorageClass.Private) return;
    for (const user of ir.uses.users(variable)) {
      const op = debugOpOf(ir, user);
      if (op !== DebugOp.DebugDeclare && op !== DebugOp.DebugGlobalVariable) continue;
      const builder = Builder.before(ir, ir.next(after));
      this.log(builder, this.nameOf(user), builder.load(variable));
    }
  }

  private log(builder: Builder, part: string, value: Inst): void {
    const { ir, uint } = this;
    const type = ir.typeOf(value);
    for (let i = 0; i < Math.min(ir.types.partCount(type), MAX_PARTS); i++) {
      this.log(builder, `${part}.${i}`, builder.extract(value, [i]));
    }
    if (!ir.types.isScalar(type) || ir.op(value) === Op.Undef || (ir.types.width(type) || 32) !== 32) return;
    const [zero, one] = [ir.constants.uint(0), ir.constants.uint(1)];
    const bits = ir.types.isBool(type)
      ? builder.emit(Op.Select, uint, [value, one, zero])
      : builder.emit(Op.Bitcast, uint, [value]);
    for (const word of [ir.constants.uint(this.parts.push(part) - 1), bits]) {
      const at = builder.load(this.length);
      builder.store(builder.accessChain(this.buffer, [zero, at]), word);
      builder.store(this.length, builder.emit(Op.IAdd, uint, [at, one]));
    }
  }
}
