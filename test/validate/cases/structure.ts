import { type Case, edited, snippet, VALID } from "./case.js";

const IF = (merge: string, yes: string, no: string): string =>
  `OpSelectionMerge %${merge} None; OpBranchConditional %c %${yes} %${no};`;
const LOOP = "OpBranch %head; head: OpLoopMerge %exit %next None; OpBranchConditional %c %body %exit; body:";
const LOOP_END = "next: OpBranch %head; exit:";
const SWITCH = "OpSelectionMerge %done None; OpSwitch %x";
const DIAMOND = `${IF("join", "a", "b")} a: %v = OpIAdd %uint %x %y; OpBranch %join; b: OpBranch %join; join:`;
const CALLEE =
  "FUNCTIONS %unary = OpTypeFunction %uint %uint; %f = OpFunction %uint None %unary; %p = OpFunctionParameter %uint; start:";
const MAXIMAL = 'OpExtension "SPV_KHR_maximal_reconvergence"; OpExecutionMode %main MaximallyReconvergesKHR;';
const EARLY_JOIN = `${IF("join", "a", "b")} a: OpBranch %both; b: OpBranch %both; both: OpBranch %join; join:`;

export const idCases: readonly Case[] = [
  snippet("id/undefined", "an id that nothing defines", "%v = OpIAdd %uint %x %missing"),
  snippet("id/forward-reference", "a use before the definition", "%v = OpIAdd %uint %x %w; %w = OpIAdd %uint %x %y"),
  snippet("id/forward-reference", "an instruction that uses itself", "%v = OpCopyObject %uint %v"),
  snippet("id/forward-reference", "a type that contains itself", "%S = OpTypeStruct %S"),
  snippet("id/operand-kind", "a type as a value", "%v = OpIAdd %uint %x %uint"),
  snippet("id/operand-kind", "a value as a label", "OpBranch %x"),
  snippet("id/operand-kind", "a function as a value", "%v = OpCopyObject %void %main"),
  snippet("id/result-type", "a value as a result type", "%v = OpIAdd %u1 %x %y"),
  snippet("id/other-function", "a value of another function", `${CALLEE} OpReturnValue %x; OpFunctionEnd`),
  snippet("id/dominance", "a use after one arm", `${DIAMOND} OpStore %out %v`),
  snippet(VALID, "a dead use needs no dominance", `${DIAMOND} OpReturn; dead: OpStore %out %v`),
  snippet(VALID, "a phi", `${DIAMOND} %p = OpPhi %uint %x %b %v %a`),
  snippet("phi/dominance", "a phi's value from the other arm", `${DIAMOND} %p = OpPhi %uint %x %a %v %b`),
  snippet("phi/parents", "a missing parent", `${DIAMOND} %p = OpPhi %uint %v %a`),
  snippet("phi/parents", "a repeated parent", `${DIAMOND} %p = OpPhi %uint %v %a %x %a`),
  snippet("phi/parents", "a parent that is no predecessor", `${DIAMOND} %p = OpPhi %uint %v %a %x %entry`),
  snippet("phi/type", "a value of another type", `${DIAMOND} %p = OpPhi %uint %v %a %c %b`),
  snippet("phi/pointer", "a phi of pointers", `${DIAMOND} %p = OpPhi %pword %px %a %py %b`, {
    relaxLogicalPointer: true,
  }),
  snippet("phi/position", "a late phi", `${DIAMOND} OpStore %out %x; %p = OpPhi %uint %v %a %x %b`),
  snippet(
    "layout/variable",
    "a late variable",
    `${CALLEE} OpNop; %l = OpVariable %plocal Function; OpReturnValue %p; OpFunctionEnd`,
  ),
  snippet(VALID, "a call", `%v = OpFunctionCall %uint %f %x ${CALLEE} OpReturnValue %p; OpFunctionEnd`),
  snippet(
    "call/arguments",
    "too few arguments",
    `%v = OpFunctionCall %uint %f ${CALLEE} OpReturnValue %p; OpFunctionEnd`,
  ),
  snippet(
    "call/arguments",
    "a wrong argument",
    `%v = OpFunctionCall %uint %f %c ${CALLEE} OpReturnValue %p; OpFunctionEnd`,
  ),
  snippet(
    "call/result",
    "a wrong call result",
    `%v = OpFunctionCall %int %f %x ${CALLEE} OpReturnValue %p; OpFunctionEnd`,
  ),
  snippet("function/return", "no return value", `${CALLEE} OpReturn; OpFunctionEnd`),
  snippet("function/return", "a wrong return value", `${CALLEE} OpReturnValue %true; OpFunctionEnd`),
  edited("function/parameters", "kernel", "%x = OpFunctionParameter %float", "%x = OpFunctionParameter %uint"),
  edited("function/type", "kernel", "%main = OpFunction %void None %fn", "%main = OpFunction %void None %uint"),
  snippet("limit/local-variables", "too many variables", "%l = OpVariable %plocal Function", {
    limits: { localVariables: 0 },
  }),
  snippet("limit/global-variables", "too many globals", "", { limits: { globalVariables: 0 } }),
  snippet("limit/id-bound", "too many ids", "", { limits: { idBound: 10 } }),
];

export const controlFlowCases: readonly Case[] = [
  snippet(
    VALID,
    "a break and a continue",
    `${LOOP} ${IF("m", "exit", "m")} m: ${IF("n", "next", "n")} n: OpBranch %next; ${LOOP_END}`,
  ),
  snippet(VALID, "a break needs no merge", `${LOOP} OpBranchConditional %c %exit %on; on: OpBranch %next; ${LOOP_END}`),
  snippet(VALID, "a loop of one block", "OpBranch %l; l: OpLoopMerge %e %l None; OpBranchConditional %c %l %e; e:"),
  snippet(VALID, "an unreachable continue target", `${LOOP} OpReturn; ${LOOP_END}`),
  snippet(VALID, "an unreachable loop", `OpReturn; dead: ${LOOP} OpBranch %next; ${LOOP_END}`),
  snippet(VALID, "a dead branch into a construct", `${DIAMOND} OpReturn; dead: OpBranch %a`),
  snippet("cfg/entry-targeted", "a branch to the first block", "OpReturn; dead: OpBranch %entry"),
  snippet("cfg/block-order", "a block before its dominator", "OpBranch %a; b: OpReturn; a: OpBranch %b"),
  snippet("cfg/back-edge-target", "a block that branches to itself", "OpBranch %a; a: OpBranch %a"),
  snippet("cfg/back-edge-target", "a dead cycle", "OpReturn; a: OpBranch %b; b: OpBranch %a"),
  snippet("cfg/back-edge-count", "a loop without a back edge", `${LOOP} OpBranch %next; next: OpBranch %exit; exit:`),
  snippet("cfg/back-edge-count", "two back edges", `${LOOP} OpBranch %head; ${LOOP_END}`),
  snippet(
    "cfg/back-edge-dominance",
    "a back edge from the body",
    `${LOOP} OpBranch %head; next: OpBranch %exit; exit:`,
  ),
  snippet(
    "cfg/selection-without-merge",
    "a back-edge block that also goes on",
    `${LOOP} OpBranch %next; next: OpBranchConditional %c %head %z; z: OpBranch %exit; exit:`,
  ),
  snippet(
    "cfg/continue-post-dominance",
    "a return while continuing",
    `${LOOP} OpBranch %next; next: ${IF("m", "r", "m")} r: OpReturn; m: OpBranch %head; exit:`,
  ),
  snippet(
    "cfg/continue-post-dominance",
    "a break while continuing",
    `${LOOP} OpBranch %next; next: OpBranchConditional %c %exit %m; m: OpBranch %head; exit:`,
  ),
  snippet(
    "cfg/continue-post-dominance",
    "a long loop as its own continue target",
    "OpBranch %l; l: OpLoopMerge %e %l None; OpBranch %b; b: OpBranchConditional %c %l %e; e:",
  ),
  snippet(
    "cfg/continue-dominance",
    "a dead loop that continues in live code",
    "OpBranch %a; a: OpReturn; l: OpLoopMerge %e %a None; OpBranch %l; e:",
  ),
  snippet(
    "cfg/merge-dominance",
    "a merge block reached around its header",
    `${IF("join", "a", "m")} a: ${IF("m", "b", "m")} b: OpBranch %m; m: OpBranch %join; join:`,
  ),
  snippet(
    "cfg/shared-merge",
    "one merge for two headers",
    `${IF("m", "a", "m")} a: ${IF("m", "b", "m")} b: OpBranch %m; m:`,
  ),
  snippet("cfg/own-merge", "a header as its own merge", `OpBranch %a; a: ${IF("a", "b", "d")} b: OpReturn; d:`),
  snippet(
    "cfg/merge-is-continue",
    "a merge that is the continue target",
    "OpBranch %l; l: OpLoopMerge %e %e None; OpBranch %e; e: OpBranch %l",
  ),
  snippet("cfg/merge-position", "a selection merge before OpBranch", "OpSelectionMerge %m None; OpBranch %m; m:"),
  snippet("cfg/selection-without-merge", "an undeclared selection", "OpBranchConditional %c %a %b; a: OpReturn; b:"),
  snippet("cfg/switch-without-merge", "an undeclared switch", "OpSwitch %x %a; a:"),
  snippet(
    "cfg/construct-exit",
    "a jump to an outer selection's merge",
    `${IF("join", "a", "join")} a: ${IF("m", "b", "m")} b: OpBranch %join; m: OpBranch %join; join:`,
  ),
  snippet(
    "cfg/construct-exit",
    "a switch's break across a loop",
    `${SWITCH} %a; a: ${LOOP} OpBranch %done; ${LOOP_END} OpBranch %done; done:`,
  ),
  snippet("cfg/construct-entry", "a jump from a merge block back in", `${IF("m", "a", "m")} m: OpBranch %a; a:`),
  snippet(
    VALID,
    "a fallthrough by way of the default",
    `${SWITCH} %d 1 %a 2 %b; a: OpBranch %d; d: OpBranch %b; b: OpBranch %done; done:`,
  ),
  snippet(
    "cfg/case-order",
    "a fallthrough against the order",
    `${SWITCH} %done 1 %a 2 %b; b: OpBranch %a; a: OpBranch %done; done:`,
  ),
  snippet(
    "cfg/case-fallthrough",
    "two cases fall into one",
    `${SWITCH} %d 1 %a 2 %b; a: OpBranch %d; b: OpBranch %d; d: OpBranch %done; done:`,
  ),
  snippet(
    "cfg/case-exit",
    "two cases join early",
    `${SWITCH} %a 1 %b; a: OpBranch %z; b: OpBranch %z; z: OpBranch %done; done:`,
  ),
  snippet(
    "cfg/case-dominance",
    "a continue target as a case",
    `${LOOP} ${SWITCH} %next; done: OpBranch %next; ${LOOP_END}`,
  ),
  snippet(
    "cfg/condition",
    "an integer condition",
    "OpSelectionMerge %m None; OpBranchConditional %x %a %m; a: OpReturn; m:",
  ),
  snippet("cfg/selector", "a Boolean selector", "OpSelectionMerge %m None; OpSwitch %c %m; m:"),
  snippet("cfg/loop-control", "contrary hints", "OpBranch %l; l: OpLoopMerge %e %l Unroll|DontUnroll; OpBranch %l; e:"),
  edited("cfg/branch-weights", "kernel", "%done 1 3", "%done 1"),
  snippet(VALID, "paths may join before their merge", EARLY_JOIN),
  snippet("cfg/maximal-reconvergence", "but not under maximal reconvergence", MAXIMAL + EARLY_JOIN),
  snippet("cfg/same-targets", "equal targets under maximal reconvergence", `${MAXIMAL} ${IF("m", "m", "m")} m:`),
  snippet(
    "limit/nesting-depth",
    "deep nesting",
    `${LOOP} ${IF("m", "a", "m")} a: OpBranch %m; m: OpBranch %next; ${LOOP_END}`,
    { limits: { controlFlowNestingDepth: 1 } },
  ),
  snippet("limit/switch-branches", "many cases", `${SWITCH} %done 1 %done 2 %done; done:`, {
    limits: { switchBranches: 1 },
  }),
];
