/** The universal limits of §2.17 that tools let users change. */
export interface Limits {
  readonly structMembers: number;
  readonly structDepth: number;
  readonly localVariables: number;
  readonly globalVariables: number;
  readonly switchBranches: number;
  readonly functionArgs: number;
  readonly controlFlowNestingDepth: number;
  readonly accessChainIndexes: number;
  readonly idBound: number;
}

export const UNIVERSAL_LIMITS: Limits = {
  structMembers: 16383,
  structDepth: 255,
  localVariables: 524287,
  globalVariables: 65535,
  switchBranches: 16383,
  functionArgs: 255,
  controlFlowNestingDepth: 1023,
  accessChainIndexes: 255,
  idBound: 4194303,
};

/** The word count of an instruction has sixteen bits (§2.3). */
export const MAX_INSTRUCTION_WORDS = 0xffff;
/** The operands that fit after an opcode, a result type and a result. */
export const MAX_CONSTITUENTS = MAX_INSTRUCTION_WORDS - 3;
export const MAX_PHI_ENTRIES = MAX_CONSTITUENTS >> 1;

/** This tool's own limits: the size of a binary module, and of assembly or hex text. */
export const MAX_MODULE_BYTES = 128 << 20;
export const MAX_TEXT_LENGTH = 400 << 20;
