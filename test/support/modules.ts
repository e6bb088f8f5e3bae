import { type Diagnostic, SpirvError } from "../../src/spirv/diagnostic.js";

/** A valid compute shader with a constant branch, which `--eliminate-dead-branches` removes. */
export const BRANCHING_SHADER = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %main "main"
%void = OpTypeVoid
%bool = OpTypeBool
%true = OpConstantTrue %bool
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
OpSelectionMerge %merge None
OpBranchConditional %true %then %else
%then = OpLabel
OpBranch %merge
%else = OpLabel
OpBranch %merge
%merge = OpLabel
OpReturn
OpFunctionEnd
`;

/** The diagnostics with which some work refuses its input. */
export function refusalOf(work: () => unknown): readonly Diagnostic[] {
  try {
    work();
  } catch (error) {
    if (error instanceof SpirvError) return error.diagnostics;
    throw error;
  }
  throw new Error("the input was accepted");
}

export function wordsOf(bytes: Uint8Array): number[] {
  return [...new Uint32Array(new Uint8Array(bytes).buffer)];
}
