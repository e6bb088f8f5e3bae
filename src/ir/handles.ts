import type { Op } from "../spirv/enums.js";

declare const isInst: unique symbol;
declare const isBlock: unique symbol;
declare const isFn: unique symbol;
declare const isUse: unique symbol;

/** An instruction, and so also the value, type or constant that it defines. A handle is not a SPIR-V id. */
export type Inst = number & { readonly [isInst]: true };
/** A block is its OpLabel. */
export type Block = Inst & { readonly [isBlock]: true };
/** A function is its OpFunction. */
export type Fn = Inst & { readonly [isFn]: true };
/** One operand position that refers to an instruction. */
export type Use = number & { readonly [isUse]: true };

/** No instruction. It is the only falsy handle, and its opcode reads as OpNop. */
export const NONE = 0 as Block & Fn & Use;

/** The parts of a module's logical layout (§2.4), in order. Each holds a list of instructions. */
export enum Section {
  Capabilities = 1,
  Extensions,
  Imports,
  MemoryModel,
  SamplerAddressing,
  EntryPoints,
  ExecutionModes,
  /** OpString, OpSource and their kin. */
  Sources,
  Names,
  Processed,
  /** The domains, scopes and lists of SPV_INTEL_memory_access_aliasing, which decorations name. */
  AliasScopes,
  Annotations,
  /** Types, constants and global variables. */
  Globals,
  Functions,
  /** SPV_ARM_graph instructions, kept as a flat list. */
  Graphs,
  /** Bookkeeping that is never encoded. It keeps its operands alive. */
  Hidden,
}

/** Anything that holds a list: a section, a function (parameters, then blocks) or a block. */
export type Container = Section | Inst;

/** Opcodes of instructions that exist only in the IR. */
export const PseudoOp = {
  /** Uses everything that an instruction outside the grammar might name. */
  Pin: 0xfff0 as Op,
  /** Stands for an id that an instruction outside the grammar may define. */
  Placeholder: 0xfff1 as Op,
  /** A source position; its operands are the marker instructions in force. */
  Location: 0xfff2 as Op,
  /** A debug record that stands where the code of its location used to be. */
  Statement: 0xfff3 as Op,
} as const;

/** How an operand word is to be read. */
export enum Role {
  Literal,
  Use,
  /** The target of a name or decoration. It keeps nothing alive, and goes when its target goes. */
  Target,
  /** A mention by debug information. It keeps nothing alive, and follows its value when that is replaced. */
  DebugUse,
}
