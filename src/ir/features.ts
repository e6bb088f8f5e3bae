import { AddressingModel, Capability, type MemoryModel, Op, OperandKind } from "../spirv/enums.js";
import { enumerants } from "../spirv/grammar.js";
import { OpMemoryModel } from "../spirv/operand-names.js";
import { encodeString } from "../spirv/strings.js";
import { type Inst, NONE, Section } from "./handles.js";
import type { Parts } from "./parts.js";
import type { Reader } from "./reader.js";
import { SmallSet } from "./small-set.js";

export type ReadonlyFeatures = Omit<Features, "require" | "requireExtension" | "requireImport" | "forget">;

/** The capabilities, extensions, imports and memory model that a module declares. */
export class Features {
  private capabilities = new SmallSet();
  private capabilityStamp = -1;
  private extensions = new Set<string>();
  private extensionStamp = -1;

  private readonly ir: Reader;

  constructor(private readonly parts: Parts) {
    this.ir = parts.reader;
  }

  /** Whether a capability is declared, or implied by one that is. */
  has(capability: Capability): boolean {
    if (this.capabilityStamp !== this.parts.history.stamp(Section.Capabilities)) this.readCapabilities();
    return this.capabilities.has(capability);
  }

  hasExtension(name: string): boolean {
    const { ir } = this;
    if (this.extensionStamp !== this.parts.history.stamp(Section.Extensions)) {
      this.extensionStamp = this.parts.history.stamp(Section.Extensions);
      const declared = ir.children(Section.Extensions);
      this.extensions = new Set(declared.map((inst) => ir.string(inst, ir.op(inst) === Op.Extension ? 0 : 1)));
    }
    return this.extensions.has(name);
  }

  /** Whether the rules of structured control flow apply (§2.16.2). */
  get isStructured(): boolean {
    return this.has(Capability.Shader);
  }

  get addressingModel(): AddressingModel {
    const inst = this.ir.first(Section.MemoryModel);
    return inst ? this.ir.literal(inst, OpMemoryModel.AddressingModel) : AddressingModel.Logical;
  }

  get memoryModel(): MemoryModel | undefined {
    const inst = this.ir.first(Section.MemoryModel);
    return inst ? this.ir.literal(inst, OpMemoryModel.MemoryModel) : undefined;
  }

  require(capability: Capability): void {
    if (!this.has(capability)) this.declare(Section.Capabilities, Op.Capability, [capability]);
  }

  requireExtension(name: string): void {
    if (!this.hasExtension(name)) this.declare(Section.Extensions, Op.Extension, encodeString(name));
  }

  /** The OpExtInstImport of a set, or NONE. */
  findImport(name: string): Inst {
    return this.ir.children(Section.Imports).find((inst) => this.parts.syntax.importOf(inst)?.name === name) ?? NONE;
  }

  requireImport(name: string): Inst {
    return this.findImport(name) || this.declare(Section.Imports, Op.ExtInstImport, encodeString(name));
  }

  forget(): void {
    this.capabilityStamp = this.extensionStamp = -1;
  }

  private declare(section: Section, op: Op, operands: readonly number[]): Inst {
    return this.parts.lists.append(section, this.parts.operands.create(op, NONE, operands));
  }

  private readCapabilities(): void {
    const { ir } = this;
    this.capabilityStamp = this.parts.history.stamp(Section.Capabilities);
    this.capabilities = new SmallSet();
    const pending = ir.children(Section.Capabilities).map((inst) => ir.literal(inst, ir.operandCount(inst) - 1));
    for (const capability of pending) {
      if (this.capabilities.has(capability)) continue;
      this.capabilities.add(capability);
      pending.push(...(enumerants(OperandKind.Capability).get(capability)?.capabilities ?? []));
    }
  }
}
