export * from "./generated/operand-names.js";

/** The operand of a negation, a conversion or another instruction that takes one value. */
export enum Unary {
  Operand,
}

/** The operands of arithmetic, a comparison, a shift or a product. */
export enum Binary {
  Left,
  Right,
}

/** What vector, matrix and array types have in common. Arrays count by an id, the others by a literal. */
export enum Repeated {
  Element,
  Count,
}

/** What OpBranchConditional and OpSwitch have in common. */
export enum Choice {
  Selector,
  FirstTarget,
}

/** What loads, stores and atomics have in common. */
export enum MemoryOp {
  Pointer,
}

/** What OpSelectionMerge and OpLoopMerge have in common. */
export enum Merge {
  MergeBlock,
}

/** An access chain, a load, a copy, an extraction or a shuffle, as a step from the value that it starts at. */
export enum Derived {
  Source,
}

/** What the instructions that sample, read, write or query an image have in common. */
export enum ImageOp {
  Image,
  Coordinate,
}

/** What all atomic instructions have in common. */
export enum Atomic {
  Pointer,
  Memory,
  Semantics,
}

/** The parameters of the decoration in an OpDecorate, or of the mode in an OpExecutionMode. */
export enum Parameter {
  First = 2,
  Second,
}
