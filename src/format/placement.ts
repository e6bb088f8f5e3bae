import { type Block, type Fn, type Inst, NONE, Section } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import type { Loader } from "../ir/loader.js";
import { DebugOp, Op } from "../spirv/enums.js";
import { ExtSet, opName } from "../spirv/grammar.js";
import { Trait, traitsOf } from "../spirv/opcodes.js";
import { OpExtInst } from "../spirv/operand-names.js";

/** Where the decoder sends what it finds. It can read past a `fault`, but not past a `fatal` one. */
export interface FaultSink {
  fault(code: string, message: string): void;
  fatal(code: string, message: string): never;
}

/** Puts decoded instructions into sections, functions and blocks, and checks the logical layout (§2.4) on the way. */
export class Placement {
  private section = Section.Capabilities;
  private fn: Fn = NONE;
  private block: Block = NONE;
  private hasBlocks = false;

  constructor(
    private readonly ir: Ir,
    private readonly loader: Loader,
    private readonly sink: FaultSink,
  ) {}

  place(inst: Inst, op: Op, traits: number): void {
    if (this.block && op !== Op.Label && sectionOf(op, traits) === undefined) {
      this.loader.initLast(this.block, inst);
      if (traits & Trait.Terminator) this.block = NONE;
    } else if (this.fn) this.placeInFunction(inst, op, traits);
    else this.placeInModule(inst, op, traits);
  }

  endFunction(): void {
    if (!this.fn) this.sink.fatal("layout/function-end", "OpFunctionEnd is outside any function");
    this.endBlock();
    this.fn = NONE;
    this.hasBlocks = false;
  }

  endModule(): void {
    if (this.fn) this.sink.fatal("binary/truncated", "the module is truncated: its last function has no OpFunctionEnd");
  }

  private endBlock(): void {
    // An instruction outside the grammar may be a terminator.
    if (this.block && traitsOf(this.ir.op(this.ir.last(this.block))) & Trait.Known) {
      this.sink.fatal("layout/terminator", "a block must end with a branch or another terminator before this point");
    }
    this.block = NONE;
  }

  private placeInFunction(inst: Inst, op: Op, traits: number): void {
    const { loader } = this;
    const section = sectionOf(op, traits);
    if (op === Op.Label) {
      this.endBlock();
      this.block = inst as Block;
      this.hasBlocks = true;
      loader.initLast(this.fn, inst);
    } else if (op === Op.FunctionParameter ? !this.hasBlocks : this.mayBeBetweenBlocks(inst, op, traits)) {
      loader.initLast(this.fn, inst);
    } else if (op === Op.FunctionParameter) {
      this.sink.fatal("layout/parameter", "OpFunctionParameter must come before the first block of its function");
    } else if (op === Op.Function) {
      this.sink.fatal("layout/function-end", "a function begins before the previous one's OpFunctionEnd");
    } else if (section === undefined) {
      this.sink.fatal(
        "layout/outside-block",
        `${opName(op)} must be in a block, between an OpLabel and its terminator`,
      );
    } else {
      this.sink.fault("layout/section", `${opName(op)} cannot be inside a function`);
      loader.initLast(section, inst);
    }
  }

  /** Front ends declare parameters where they stand, and spirv-opt ends a debug scope after a block's terminator. */
  private mayBeBetweenBlocks(inst: Inst, op: Op, traits: number): boolean {
    if (isLineMarker(op) || !(traits & Trait.Known)) return true;
    const set = this.ir.syntax.extSetOf(inst);
    return (
      (set === ExtSet.ShaderDebugInfo || set === ExtSet.OpenClDebugInfo) &&
      isLocalDebugOp(this.ir.literal(inst, OpExtInst.Instruction))
    );
  }

  private placeInModule(inst: Inst, op: Op, traits: number): void {
    let section = sectionOf(op, traits);
    if (!(traits & Trait.Known) || (this.section === Section.Graphs && section === undefined)) section = this.section;
    else if (isLineMarker(op) || op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR) {
      section = Math.max(this.section, Section.Globals);
    } else if (op === Op.Variable || op === Op.UntypedVariableKHR || op === Op.Undef || op === Op.PoisonKHR) {
      section = Section.Globals;
    }
    if (section === undefined || op === Op.FunctionParameter) {
      this.sink.fatal("layout/outside-function", `${opName(op)} must be inside a function`);
    }
    const isAmongDecorations = section === Section.AliasScopes && this.section === Section.Annotations;
    if (section < this.section && !isAmongDecorations) {
      const expected = `${SECTION_NAMES[section]} must come before ${SECTION_NAMES[this.section]}`;
      this.sink.fault("layout/section", `${opName(op)} is out of order: ${expected}`);
    }
    this.section = Math.max(this.section, section);
    this.loader.initLast(section, inst);
    if (op === Op.Function) this.fn = inst as Fn;
  }
}

const LOCAL_DEBUG_OPS = [
  ...[DebugOp.DebugScope, DebugOp.DebugNoScope, DebugOp.DebugDeclare, DebugOp.DebugValue],
  ...[DebugOp.DebugLine, DebugOp.DebugNoLine, DebugOp.DebugFunctionDefinition],
];

/** Whether an instruction of a debug-information set belongs in a function, and not among the globals. */
export function isLocalDebugOp(op: DebugOp): boolean {
  return LOCAL_DEBUG_OPS.includes(op);
}

const SECTION_NAMES = [
  "",
  "capabilities",
  "extensions",
  "extended instruction imports",
  "the memory model",
  "the sampler addressing mode",
  "entry points",
  "execution modes",
  "strings and sources",
  "names",
  "OpModuleProcessed",
  "alias scopes",
  "decorations",
  "types, constants and global variables",
  "functions",
  "graphs",
];

function isLineMarker(op: Op): boolean {
  return op === Op.Line || op === Op.NoLine;
}

/** The one section that an opcode belongs in; undefined if it may be in a block. */
export function sectionOf(op: Op, traits: number): Section | undefined {
  if (traits & (Trait.Type | Trait.Constant)) return Section.Globals;
  if (traits & Trait.Annotation) return op === Op.Name || op === Op.MemberName ? Section.Names : Section.Annotations;
  if (op > Op.GroupMemberDecorate && op < Op.ModuleProcessed) return undefined;
  switch (op) {
    case Op.Capability:
    case Op.ConditionalCapabilityINTEL:
      return Section.Capabilities;
    case Op.Extension:
    case Op.ConditionalExtensionINTEL:
      return Section.Extensions;
    case Op.ExtInstImport:
      return Section.Imports;
    case Op.MemoryModel:
      return Section.MemoryModel;
    case Op.SamplerImageAddressingModeNV:
      return Section.SamplerAddressing;
    case Op.EntryPoint:
    case Op.ConditionalEntryPointINTEL:
      return Section.EntryPoints;
    case Op.ExecutionMode:
    case Op.ExecutionModeId:
      return Section.ExecutionModes;
    case Op.String:
    case Op.Source:
    case Op.SourceContinued:
    case Op.SourceExtension:
      return Section.Sources;
    case Op.ModuleProcessed:
      return Section.Processed;
    case Op.AliasDomainDeclINTEL:
    case Op.AliasScopeDeclINTEL:
    case Op.AliasScopeListDeclINTEL:
      return Section.AliasScopes;
    case Op.DecorationGroup:
    case Op.GroupDecorate:
    case Op.GroupMemberDecorate:
      return Section.Annotations;
    case Op.TypeForwardPointer:
    case Op.TypeStructContinuedINTEL:
    case Op.ConstantCompositeContinuedINTEL:
    case Op.SpecConstantCompositeContinuedINTEL:
    case Op.AsmTargetINTEL:
    case Op.AsmINTEL:
    case Op.GraphConstantARM:
      return Section.Globals;
    case Op.Function:
    case Op.FunctionParameter:
      return Section.Functions;
    case Op.GraphEntryPointARM:
    case Op.GraphARM:
    case Op.GraphInputARM:
    case Op.GraphSetOutputARM:
    case Op.GraphEndARM:
      return Section.Graphs;
    default:
      return undefined;
  }
}
