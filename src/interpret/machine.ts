import { type Lane, literalLane, MAX_VALUE_PARTS, type Value } from "../eval/value.js";
import type { Inst } from "../ir/handles.js";
import { canChange } from "../legality/memory.js";
import { Decoration, Op, StorageClass } from "../spirv/enums.js";
import { OpConstantCompositeReplicateEXT, OpVariable } from "../spirv/operand-names.js";
import { type Budget, Meter } from "./budget.js";
import { Conduct } from "./conduct.js";
import type { Noise } from "./float-noise.js";
import { unsupported } from "./halt.js";
import type { Inputs } from "./inputs.js";
import { Layouts } from "./layout.js";
import { Pointer } from "./memory.js";
import { laneFromNumber, scalarOfType } from "./numbers.js";
import type { Program, Registers } from "./program.js";
import { bindingName, Resources } from "./resources.js";

/** The state of one run of one entry point. */
export class Machine {
  /** How often invocations have met. */
  epoch = 0;
  readonly meter: Meter;
  readonly conduct = new Conduct();
  readonly reached: Uint8Array;
  readonly resources: Resources;
  readonly layouts: Layouts;
  /** The registers that every invocation starts with: constants and resources. */
  readonly globals: Registers;

  constructor(
    readonly program: Program,
    readonly inputs: Inputs,
    budget: Budget,
    /** Only noisy programs consult it. */
    readonly noise: Noise,
  ) {
    this.reached = new Uint8Array(program.blockCount);
    this.resources = new Resources(inputs);
    this.globals = program.template.slice();
    this.layouts = program.fixedLayouts ?? new Layouts(program.ir, (length) => Number(this.valueOf(length)));
    this.meter = new Meter(budget, program.blockCount, program.instructionCount);
  }

  valueOf(constant: Inst): Value {
    return this.globals[this.program.register(constant)];
  }

  /** Specializes the constants and binds the resources. */
  setUp(): void {
    const { program, globals } = this;
    for (const constant of program.specialized) globals[program.register(constant)] = this.specialize(constant);
    for (const variable of program.variables) {
      if (program.ir.hasUses(variable)) globals[program.register(variable)] = this.bind(variable)?.asValue;
    }
  }

  private specialize(constant: Inst): Value {
    const { ir } = this.program;
    const values = (parts: readonly Inst[]): Value[] => parts.map((part) => this.valueOf(part));
    switch (ir.op(constant)) {
      case Op.SpecConstantTrue:
        return this.choose(constant, 1);
      case Op.SpecConstantFalse:
        return this.choose(constant, 0);
      case Op.SpecConstant:
        return this.choose(constant, literalLane(ir, constant));
      case Op.ConstantComposite:
      case Op.SpecConstantComposite:
        return values(ir.operands(constant));
      case Op.ConstantCompositeReplicateEXT:
      case Op.SpecConstantCompositeReplicateEXT: {
        const layout = this.layouts.logical(ir.typeOf(constant));
        const count = layout.kind === "sequence" ? layout.count : ir.types.partCount(ir.typeOf(constant));
        if (count > MAX_VALUE_PARTS) unsupported("a constant this large");
        return new Array<Value>(count).fill(this.valueOf(ir.operand(constant, OpConstantCompositeReplicateEXT.Value)));
      }
      default: {
        const operation = this.program.operations.get(constant) ?? unsupported("this kind of specialization constant");
        return operation.apply(values(operation.inputs));
      }
    }
  }

  /** Plain runs keep a specialization constant's default. In others, integers tend to be small, since many are sizes. */
  private choose(constant: Inst, byDefault: Lane | undefined): Value {
    const { ir } = this.program;
    const id = ir.decorations.value(constant, Decoration.SpecId);
    if (id === undefined) return byDefault;
    const [source, type] = [this.inputs.source(`SpecId ${id}`), scalarOfType(ir, ir.typeOf(constant))];
    const bits = source.gene(0);
    if ((this.inputs.isPlain && bits === source.hash(0)) || bits % 4 === 0) return source.read(0, type, byDefault);
    const isSize = (type.form === "int" || type.form === "uint") && (bits === source.hash(0) || bits % 4 === 1);
    return source.read(0, type, isSize ? laneFromNumber(1 + ((bits >>> 2) % 4), type) : undefined);
  }

  /** The pointer of a variable that all invocations share. */
  private bind(variable: Inst): Pointer | undefined {
    const { ir } = this.program;
    const type = ir.types.pointee(ir.typeOf(variable));
    const name = bindingName(ir, variable);
    switch (ir.literal(variable, OpVariable.StorageClass)) {
      case StorageClass.PushConstant:
        return new Pointer(this.resources.pushConstants(), 0, this.layouts.buffer(type));
      case StorageClass.Uniform:
      case StorageClass.StorageBuffer: {
        const memory = !canChange(ir, variable) ? this.resources.uniformBlock(name) : this.resources.buffer(name);
        return new Pointer(memory, 0, this.layouts.buffer(type));
      }
      case StorageClass.UniformConstant: {
        const memory = this.resources.descriptors(name, !ir.decorations.has(variable, Decoration.Location));
        return new Pointer(memory, 0, this.layouts.logical(type));
      }
      default:
        return undefined;
    }
  }
}
