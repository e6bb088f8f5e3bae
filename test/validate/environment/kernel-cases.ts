import { type Case, type Edit, universal, withOptions } from "./case.js";

const TYPE = "vendor/type";

function kernel(valid: string, ...edits: Edit[]): Case {
  return universal(`stage Kernel; ${valid}`, ...edits);
}

function openCl(valid: string, ...edits: Edit[]): Case {
  return withOptions({ targetEnv: "opencl2.0" }, kernel(valid, ...edits));
}

const BLOCK = `functions; %F = OpTypeFunction %void %ptr_Generic_uchar; %f = OpFunction %void None %F
  %a = OpFunctionParameter %ptr_Generic_uchar; %l = OpLabel`;
const INVOKE = "%f %some_ptr_Generic_uchar %uint_8 %uint_4";
const NO_EVENTS = "%uint_0 %null_ptr_Generic_deviceEvent %null_ptr_Generic_deviceEvent";
const GLOBAL = "%some_ptr_CrossWorkgroup_uint";

export const kernelCases: readonly Case[] = [
  // The block's built-in is not in the interface of the kernel that enqueues it.
  openCl(
    `%range = OpTypeStruct %uint %array3_ulong %array3_ulong %array3_ulong; %q = OpGetDefaultQueue %queue
    %n = OpBuildNDRange %range %ulong_4 %ulong_1 %ulong_0; %r = OpEnqueueKernel %uint %q %uint_0 %n ${NO_EVENTS} ${INVOKE}
    %s = OpGetKernelWorkGroupSize %uint ${INVOKE}; unlisted %var_Input_ulong3
    ${BLOCK}; %id = OpLoad %ulong3 %var_Input_ulong3; OpReturn; OpFunctionEnd`,
    ["%ulong_1", "%uint_1", TYPE],
    ["%q %uint_0 %n", "%q %uint_0 %q", TYPE],
    ["Size %uint %f", "Size %ulong %f", TYPE],
    ["Size %uint %f", "Size %uint %main", TYPE],
    ["unlisted", "%c = OpFunctionCall %void %f %some_ptr_Generic_uchar; unlisted", "interface/unlisted"],
  ),
  openCl(
    "%e = OpCreateUserEvent %deviceEvent; OpSetUserEventStatus %e %uint_0; %m = OpGenericPtrMemSemantics %uint %some_ptr_Generic_uint",
    ["%e %uint_0", "%e %ulong_0", TYPE],
    ["ptr_Generic", "ptr_Workgroup", TYPE],
  ),
  kernel(
    `%r = OpSubgroupBlockReadINTEL %uint2 ${GLOBAL}; OpSubgroupBlockWriteINTEL ${GLOBAL} %r
    OpSubgroupBlockPrefetchINTEL ${GLOBAL} %uint_4`,
    ["%uint2", "%ulong2", TYPE],
    [" %r\n", " %float_1\n", TYPE],
    ["%uint_4", "%some_uint", TYPE],
  ),
  kernel(
    `%r = OpSubgroupImageMediaBlockReadINTEL %uint %some_image_2D_void_Either %null_uint2 %uint_4 %uint_2
    OpSubgroupImageBlockWriteINTEL %some_image_2D_void_Either %null_uint2 %r`,
    ["%null_uint2", "%null_float2", TYPE],
  ),
  kernel(
    `OpSubgroup2DBlockLoadINTEL %uint_4 %uint_8 %uint_8 %uint_1 ${GLOBAL} %uint_64 %uint_64 %uint_64 %null_uint2 %var_Function_uint
    %r = OpSubgroupMatrixMultiplyAccumulateINTEL %float4 %uint_16 %some_uint4 %some_uint4 %some_float4`,
    ["%uint_1 ", "%some_uint ", TYPE],
    ["%var_Function", "%var_Workgroup", TYPE],
    ["%uint_16", "%ulong_16", TYPE],
  ),
  kernel(
    `%p = OpTypeVector %ptr_CrossWorkgroup_uint 2; %r = OpMaskedGatherINTEL %uint2 %some_p 4 %some_bool2 %uint_0
    OpMaskedScatterINTEL %r %some_p 4 %null_bool2`,
    ["%some_bool2", "%some_bool3", TYPE],
    ["%r %some_p", "%r %r", TYPE],
  ),
  kernel(
    `%s = OpSaveMemoryINTEL %ptr_Function_uchar; %a = OpVariableLengthArrayINTEL %ptr_Function_float %uint_4
    OpRestoreMemoryINTEL %s; %c = OpCrossWorkgroupCastToPtrALTERA %ptr_DeviceOnlyALTERA_uint ${GLOBAL}`,
    ["Function_float", "Workgroup_float", TYPE],
    ["MemoryINTEL %s", "MemoryINTEL %uint_4", TYPE],
    ["ALTERA_uint", "ALTERA_float", TYPE],
  ),
  kernel(
    `%e = OpUntypedGroupAsyncCopyKHR %event %uint_2 %some_untyped_Workgroup %some_untyped_CrossWorkgroup %ulong_4 %ulong_4 %ulong_4 %null_event
    OpUntypedPrefetchKHR ${GLOBAL} %ulong_8`,
    ["untyped_Workgroup", "untyped_Function", TYPE],
    ["%ulong_8", "%float_8", TYPE],
  ),
  kernel(
    `%x = OpFixedSqrtALTERA %uint %uint_4 0 2 2 0 0; %y = OpArbitraryFloatCastALTERA %uint %x 23 23 0 0 0
    %z = OpFPGARegALTERA %uint %y`,
    ["%uint_4", "%float_4", TYPE],
    ["%uint %x", "%float %x", TYPE],
    ["%uint %y", "%ulong %y", TYPE],
  ),
  kernel("%t = OpTypeTaskSequenceALTERA; OpTaskSequenceReleaseALTERA %some_t", ["%some_t", "%uint_0", TYPE]),
  kernel("%p = OpConstantFunctionPointerINTEL %ptr_CodeSectionINTEL_action %main", ["_action", "_uint", "result/type"]),
  kernel("OpLoopControlINTEL 1; OpBranch %next; %next = OpLabel", ["1;", "1; OpNop;", "vendor/position"]),
  kernel(
    "%r = OpConvertFToS %uint %float_1; OpDecorate %r FPRoundingMode RTE",
    ["OpConvertFToS %uint", "OpFNegate %float", "decoration/target"],
    ["OpConvertFToS %uint", "OpFDiv %float %float_1", "feature/capability"],
  ),
  kernel("OpExecutionMode %main MaximumRegistersIdINTEL %uint_64"),
  kernel("mode MaxWorkDimINTEL 1", ["Kernel", "GLCompute", "mode/stage"]),
  universal(
    `stage Kernel; %r = OpPredicatedLoadINTEL %uint %var_CrossWorkgroup_uint %true %uint_1 Aligned 4
    OpPredicatedStoreINTEL %var_Workgroup_uint %r %some_bool`,
    ["%true", "%uint_1", "operand/type"],
    ["CrossWorkgroup_uint", "CrossWorkgroup_float", "memory/load-type"],
    ["%r %some", "%float_1 %some", "memory/store-type"],
    ["Aligned 4", "Volatile", "memory/operands"],
  ),
  universal(
    "stage Kernel; +RoundedDivideSqrtINTEL; %r = OpFDiv %float %some_float %float_3; OpDecorate %r FPRoundingMode RTP",
    ["OpFDiv", "OpFMul", "decoration/target"],
    ["+RoundedDivideSqrtINTEL", "+Kernel", "feature/capability"],
  ),
];
