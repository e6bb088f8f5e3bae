import { AddressingModel, Capability, type MemoryModel, Op, OperandKind } from "../spirv/enums.js";
import { enumerants } from "../spirv/grammar.js";
import { encodeString } from "../spirv/strings.js";
import { type Inst, NONE, Section } from "./handles.js";
import type { Ir } from "./ir.js";
import { SmallSet } from "./small-set.js";

/** The capabilities, extensions, imports and memory model that a module declares. */
export class Features {
  private capabilities = new SmallSet();
  private capabilityStamp = -1;
  private extensions = new Set<string>();
  private extensionStamp = -1;

  constructor(private readonly ir: Ir) {}

  /** Whether a capability is declared, or implied by one that is. */
  has(capability: Capability): boolean {
    if (this.capabilityStamp !== this.ir.stamp(Section.Capabilities)) this.readCapabilities();
    return this.capabilities.has(capability);
  }

  hasExtension(name: string): boolean {
    const { ir } = this;
    if (this.extensionStamp !== ir.stamp(Section.Extensions)) {
      this.extensionStamp = ir.stamp(Section.Extensions);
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
    return inst ? this.ir.literal(inst, 0) : AddressingModel.Logical;
  }

  get memoryModel(): MemoryModel | undefined {
    const inst = this.ir.first(Section.MemoryModel);
    return inst ? this.ir.literal(inst, 1) : undefined;
  }

  require(capability: Capability): void {
    if (!this.has(capability)) this.ir.append(Section.Capabilities, this.ir.create(Op.Capability, NONE, [capability]));
  }

  requireExtension(name: string): void {
    const { ir } = this;
    if (!this.hasExtension(name)) ir.append(Section.Extensions, ir.create(Op.Extension, NONE, encodeString(name)));
  }

  /** The OpExtInstImport of a set, or NONE. */
  findImport(name: string): Inst {
    return this.ir.children(Section.Imports).find((inst) => this.ir.importOf(inst)?.name === name) ?? NONE;
  }

  requireImport(name: string): Inst {
    const { ir } = this;
    return this.findImport(name) || ir.append(Section.Imports, ir.create(Op.ExtInstImport, NONE, encodeString(name)));
  }

  forget(): void {
    this.capabilityStamp = this.extensionStamp = -1;
  }

  private readCapabilities(): void {
    const { ir } = this;
    this.capabilityStamp = ir.stamp(Section.Capabilities);
    this.capabilities = new SmallSet();
    const pending = ir.children(Section.Capabilities).map((inst) => ir.literal(inst, ir.operandCount(inst) - 1));
    for (const capability of pending) {
      if (this.capabilities.has(capability)) continue;
      this.capabilities.add(capability);
      pending.push(...(enumerants(OperandKind.Capability).get(capability)?.capabilities ?? []));
    }
  }
}
