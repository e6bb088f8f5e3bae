import type { Diagnostic } from "../../src/spirv/diagnostic.js";

/** Faults that a specification names and spirv-val overlooks. docs/validator.md cites the rule for each. */
const STRICTER_ON_PURPOSE: readonly RegExp[] = [
  /^cfg\/continue-dominance/,
  /^vendor\//,
  /^layout\/straddle .* starts 15 bytes after/,
  /^layout\/(stride|overlap) .* 42949\d{5}\b/,
  /^decoration\/member .* OpMemberDecorateString/,
  /^id\/operand-kind Op(\w*Kernel\w*|\w+(AMDX|INTEL)|ExtInst|Source) needs/,
  /^id\/operand-kind .* ((NoAlias|AliasScope)INTELMask|MaximumRegistersIdINTEL)/,
  /^id\/operand-kind .* needs a value .* which is an OpExtInstImport/,
  /^function\/parameters function .* has \d+ parameters/,
  /^layout\/outside-block OpExtInst/,
  /^operand\/malformed OpExtInst ends before its operand Value/,
  /^constant\/type .* must be a composite, but its type is .+\[\]/,
  /^composite\/type OpCompositeConstruct: .* as a part of \S+\[\?\]/,
  /^operand\/type Op(Untyped)?InBoundsPtrAccessChain\w*: Element/,
  /^constant\/type Op\w*ConstantComposite: \S+\[\d+\] .* takes \d+ constituents/,
  /^tensor\/operands the out-of-bounds value/,
  /^misc\/type OpFreezeKHR/,
  /^stage\/not-allowed Op(Trace|ExecuteCallable|IgnoreIntersection|TerminateRay)\w*NV/,
  /^mode\/(stage|choice) .*(AMDX|INTEL)\b/,
  /^decoration\/target (\w+(AMDX|INTEL|NV)|SaturatedToLargest\w+) /,
  /^built-in\/(type|stage|storage) the built-in (?!SM|Warp|HitTNV)\w+(AMDX?|NV) /,
];

export function isOverlooked({ code, message, instruction }: Diagnostic): boolean {
  return STRICTER_ON_PURPOSE.some((pattern) => pattern.test(`${code} ${message} ${instruction}`));
}
