import type { Diagnostic } from "../../src/spirv/diagnostic.js";

/** Faults that spirv-val overlooks and that passes cannot work with. docs/validator.md cites the rule for each. */
const STRICTER_ON_PURPOSE: readonly RegExp[] = [
  /^cfg\/continue-dominance /,
  /^id\/operand-kind OpExtInst needs a value /,
  /^id\/operand-kind Op(TypeStructContinued|ConstantFunctionPointer)INTEL needs a (type|function) .* which is a value/,
  /^id\/operand-kind .* ((NoAlias|AliasScope)INTELMask|MaximumRegistersIdINTEL)/,
  /^id\/operand-kind .* needs a value .* which is an OpExtInstImport/,
  /^vendor\/type /,
  /^function\/parameters function .* has \d+ parameters, but its type has/,
  /^operand\/malformed OpExtInst ends before its operand Value/,
  /^composite\/type OpCompositeConstruct: .* as a part of \S+\[\?\]/,
  /^constant\/type Op\w*ReplicateEXT: the result must be a composite, but its type is \S+\[\] /,
  /^constant\/type Op\w*ConstantComposite: .* as a part of \S+\[\][ ,]/,
];

/** Whether every error among the diagnostics is one of those. */
export function isOverlooked(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.every(
    ({ severity, code, message, instruction }) =>
      severity === "warning" ||
      STRICTER_ON_PURPOSE.some((pattern) => pattern.test(`${code} ${message} ${instruction}`)),
  );
}
