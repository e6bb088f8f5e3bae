import { type BuiltIn, type Decoration, OperandKind } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";

export function decorationName(kind: Decoration): string {
  return enumerantName(OperandKind.Decoration, kind);
}

export function builtInName(builtIn: BuiltIn): string {
  return enumerantName(OperandKind.BuiltIn, builtIn);
}
