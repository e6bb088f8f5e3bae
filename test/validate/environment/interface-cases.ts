import { type Case, universal, vulkan, withOptions } from "./case.js";

const HELPER = "functions; %f = OpFunction %void None %action; %l = OpLabel; OpKill; OpFunctionEnd";

export const stageCases: readonly Case[] = [
  universal(`stage Fragment; %r = OpFunctionCall %void %f; ${HELPER}`, ["Fragment", "Vertex", "stage/not-allowed"]),
  universal(`stage Vertex; ${HELPER}`, ["OpKill", "%r = OpFunctionCall %void %main; OpReturn", "entry-point/called"]),
  vulkan(`stage Fragment; %r = OpFunctionCall %void %f; ${HELPER}`, [
    "OpKill",
    "%again = OpFunctionCall %void %f; OpKill",
    "04634",
  ]),
  universal(
    "%r = OpLoad %int %var_Private_int",
    ["", "unlisted %var_Private_int", "interface/unlisted"],
    ["", 'OpEntryPoint GLCompute %main "main"', "entry-point/duplicate"],
  ),
  universal(
    "stage Fragment; mode DepthLess",
    ["", "without OriginUpperLeft", "mode/choice"],
    ["", "mode DepthGreater", "mode/choice"],
    ["", "mode DepthLess", "mode/duplicate"],
    ["Fragment", "Vertex", "mode/stage"],
  ),
  vulkan(
    "without LocalSize; mode LocalSize 2 2 1; mode DerivativeGroupQuadsKHR",
    ["2 2 1", "2 0 1", "mode/workgroup-size"],
    ["2 2 1", "3 2 1", "10151"],
    ["mode LocalSize 2 2 1", "", "10685"],
  ),
  withOptions(
    { targetEnv: "vulkan1.2" },
    vulkan("without LocalSize; mode LocalSize 1 1 1", [
      "mode LocalSize 1 1 1",
      "OpExecutionModeId %main LocalSizeId %uint_1 %uint_1 %uint_1",
      "06434",
    ]),
  ),
  universal(
    "without LocalSize; mode LocalSize 0 1 1; OpDecorate %size BuiltIn WorkgroupSize; %size = OpConstantComposite %uint3 %uint_1 %uint_1 %uint_2",
    ["%uint_2", "%uint_0", "mode/workgroup-size"],
  ),
  vulkan(
    "%v = OpVariable %ptr_Workgroup_block_int Workgroup; unlisted %v",
    ["unlisted %v", "", "feature/capability"],
    ["block", "array2_block", "10684"],
  ),
  withOptions(
    { targetEnv: "vulkan1.2", allowLocalSizeId: true },
    vulkan("without LocalSize; OpExecutionModeId %main LocalSizeId %uint_1 %uint_1 %uint_1"),
  ),
];

export const decorationCases: readonly Case[] = [
  universal(
    "OpDecorate %spec_int SpecId 1",
    ["%spec_int", "%int_1", "decoration/target"],
    ["", "OpDecorate %spec_int SpecId 2", "decoration/repeated"],
  ),
  universal(
    "OpMemberDecorate %struct_mat2x2 0 RowMajor",
    [" 0 ", " 1 ", "decoration/member"],
    ["RowMajor", "Binding 0", "decoration/target"],
    ["", "OpMemberDecorate %struct_mat2x2 0 ColMajor", "decoration/conflict"],
  ),
  universal(
    "OpDecorate %g Block; %g = OpDecorationGroup; OpGroupDecorate %g %struct_int",
    ["%struct_int", "%int", "decoration/target"],
    ["%struct_int", "%struct_int %struct_int", "decoration/group"],
  ),
  universal("%g = OpDecorationGroup; OpGroupDecorate %g %struct_int; OpDecorate %g NonReadable", [
    "OpDecorate %g",
    "OpDecorate %struct_int",
    "decoration/target",
  ]),
  universal(
    "OpDecorate %var_UniformConstant_image_2D_Storage NonReadable",
    ["_Storage", "", "decoration/target"],
    ["UniformConstant", "Private", "decoration/target"],
  ),
  universal("OpDecorate %var_StorageBuffer_block_int Coherent", ["", "+VulkanMemoryModel", "decoration/memory-model"]),
  universal("OpDecorate %r FPRoundingMode RTZ; %r = OpFConvert %half %float_1; OpStore %in_StorageBuffer_half %r", [
    "%in_StorageBuffer",
    "%var_Private",
    "decoration/rounding",
  ]),
  universal('OpDecorate %v LinkageAttributes "v" Import; %v = OpVariable %ptr_Private_int Private', [
    "int Private",
    "int Private %int_1",
    "linkage/import",
  ]),
  vulkan(
    "%r = OpLoad %int %in_Uniform_int",
    ["", "without Binding", "06677"],
    ["", "without Block", "06676"],
    ["", "OpDecorate %var_Private_int Binding 0", "06491"],
  ),
  vulkan("%r = OpLoad %int %in_PushConstant_int", ["", "%s = OpLoad %float %in_PushConstant_float", "06674"]),
  vulkan("%r = OpLoad %struct_int %var_Private_struct_int", ["struct", "block", "10684"]),
];

/** A uniform block of the given members, each followed by its offset and any further decorations. */
function block(...members: string[]): string {
  const parts = members.map((member) => member.split(", "));
  const decorations = parts.flatMap(([, ...own], index) => own.map((each) => `OpMemberDecorate %B ${index} ${each}`));
  const struct = `%B = OpTypeStruct ${parts.map(([type]) => type).join(" ")}; OpDecorate %B Block`;
  return [struct, ...decorations, "%r = OpCopyObject %ptr_Uniform_B %var_Uniform_B"].join("; ");
}

const PACKED_VECTOR = block("%float, Offset 0", "%float3, Offset 4");
const strided = (stride: number): string =>
  `${block("%array2_float, Offset 0", "%float, Offset 32")}; OpDecorate %array2_float ArrayStride ${stride}`;

export const layoutCases: readonly Case[] = [
  universal("%r = OpTypePointer Uniform %array2_block_int", [
    "",
    "OpDecorate %array2_block_int ArrayStride 4",
    "decoration/target",
  ]),
  vulkan(block("%int, Offset 0", "%words, Offset 16").replaceAll("Uniform", "StorageBuffer"), [
    "Offset 0",
    "Offset 32",
    "layout/overlap",
  ]),
  vulkan(
    PACKED_VECTOR,
    ["Offset 4", "Offset 6", "layout/offset"],
    ["Offset 4", "Offset 0", "layout/overlap"],
    ["Offset 4", "Offset 8", "layout/straddle"],
    ["Offset 4", "Restrict", "layout/missing"],
  ),
  withOptions(
    { targetEnv: "vulkan1.0" },
    vulkan(block("%float, Offset 0", "%float3, Offset 16"), ["16", "4", "layout/offset"]),
  ),
  withOptions({ targetEnv: "vulkan1.0", relaxBlockLayout: true }, vulkan(PACKED_VECTOR)),
  withOptions(
    { scalarBlockLayout: true },
    vulkan(block("%float, Offset 0", "%float4, Offset 8"), ["8", "6", "layout/offset"]),
  ),
  withOptions({ skipBlockLayout: true }, vulkan(block("%float, Offset 1"))),
  vulkan(strided(16), ["Stride 16", "Stride 4", "layout/stride"], ["Offset 32", "Offset 20", "layout/overlap"]),
  withOptions({ uniformBufferStandardLayout: true }, vulkan(strided(4), ["Stride 4", "Stride 0", "layout/stride"])),
  vulkan(
    block("%mat2x2, Offset 0, MatrixStride 16, ColMajor"),
    ["16", "8", "layout/stride"],
    ["ColMajor", "Restrict", "layout/missing"],
  ),
  vulkan(
    `%inner = OpTypeStruct %float2; OpMemberDecorate %inner 0 Offset 0; %outer = OpTypeStruct %inner
    OpMemberDecorate %outer 0 Offset 8; %r = OpCopyObject %ptr_PhysicalStorageBuffer_outer %address_outer`,
    ["Offset 8", "Offset 12", "layout/straddle"],
  ),
];

const VERTEX_BLOCK = `%s = OpTypeStruct %float4; OpDecorate %s Block; OpMemberDecorate %s 0 BuiltIn Position
  %v = OpVariable %ptr_Output_s Output`;

export const interfaceCases: readonly Case[] = [
  vulkan("%s = OpTypeStruct %block_float; OpMemberDecorate %s 0 Offset 0; %r = OpLoad %s %var_Uniform_s", [
    "",
    "without Block",
    "06676",
  ]),
  vulkan(`stage Geometry; ${VERTEX_BLOCK}; OpDecorate %var_Input_array1_s Location 0`, [
    "Input_array1_s",
    "Input_s",
    "04915",
  ]),
  vulkan("%s = OpTypeStruct %float; %v = OpVariable %ptr_Workgroup_s Workgroup", [
    "",
    "OpDecorate %s Offset 0",
    "10684",
  ]),
  universal(`stage Vertex; ${VERTEX_BLOCK}`, ["", "%w = OpVariable %ptr_Output_s Output", "built-in/duplicate"]),
  vulkan(
    `stage Geometry; ${VERTEX_BLOCK}; %a = OpVariable %ptr_Input_array1_s Input; %b = OpVariable %ptr_Input_array1_s Input`,
  ),
  vulkan("%r = OpLoad %float %var_Function_float", [
    "",
    "OpDecorate %var_Function_float BuiltIn FragCoord",
    "built-in/type",
  ]),
  universal(
    "stage MeshNV; %r = OpLoad %block_float %var_Input_block_float",
    ["MeshNV", "Vertex", "interface/offset"],
    ["MeshNV", "Vertex; without Block", "interface/offset"],
  ),
  universal("stage MeshNV; %r = OpLoad %array3_float %var_Output_array3_float", ["MeshNV", "MeshEXT", "mesh/output"]),
  universal("without LocalSize 2 2 1; mode LocalSizeId %spec_uint %uint_0 %uint_1", [
    "%spec_uint",
    "%uint_1",
    "mode/workgroup-size",
  ]),
  withOptions(
    { beforeHlslLegalization: true },
    vulkan("%v = OpVariable %ptr_UniformConstant_sampler UniformConstant", ["", "%r = OpLoad %sampler %v", "06677"]),
  ),
  vulkan(
    "%s = OpTypeStruct %accel",
    ["%accel", "%ptr_UniformConstant_sampler", "04667"],
    ["%accel", "%sampled_2D; +DescriptorHeapEXT", "11482"],
  ),
  vulkan(
    "stage Fragment; OpDecorate %var_Input_float4 BuiltIn FragCoord; %r = OpLoad %float4 %var_Input_float4",
    ["Fragment", "Vertex", "FragCoord-04210"],
    ["Input", "Output", "FragCoord-04211"],
    ["float4", "float3", "FragCoord-04212"],
    ["", "OpDecorate %var_Input_float4 Location 0", "04915"],
  ),
  vulkan(
    "stage Fragment; mode DepthReplacing; OpDecorate %var_Output_float BuiltIn FragDepth; OpStore %var_Output_float %float_1",
    ["mode DepthReplacing", "", "FragDepth-04216"],
  ),
  vulkan(
    `stage Vertex; %B = OpTypeStruct %float4 %float; OpDecorate %B Block; OpMemberDecorate %B 0 BuiltIn Position
    OpMemberDecorate %B 1 BuiltIn PointSize; %r = OpLoad %B %var_Output_B`,
    ["Output", "Input", "Position-04319"],
    ["%float;", "%int;", "PointSize-04317"],
    ["BuiltIn PointSize", "Invariant", "built-in/mixed-struct"],
    ["OpDecorate %B Block", "", "built-in/block"],
  ),
  vulkan(
    `stage Vertex; OpDecorate %var_Output_float2 Location 0; OpDecorate %var_Output_float Location 0
    OpDecorate %var_Output_float Component 2`,
    ["Component 2", "Component 1", "08722"],
    ["Component 2", "Component 4", "04920"],
    ["float2 Location 0", "float2 Invariant", "04916"],
    ["", "OpDecorate %var_Output_float2 Component 3", "04921"],
  ),
  vulkan(
    `+WorkgroupMemoryExplicitLayoutKHR; +UntypedPointersKHR; %a = OpVariable %ptr_Workgroup_block_float Workgroup
    %b = OpVariable %ptr_Workgroup_block_float Workgroup`,
    ["+UntypedPointersKHR", "OpDecorate %a Aliased", "resource/workgroup-blocks"],
  ),
  vulkan(
    `stage Geometry; OpDecorate %var_Output_float2 Location 0; OpDecorate %var_Output_float Location 0
    OpDecorate %var_Output_float Stream 1`,
    ["Stream 1", "Stream 0", "08722"],
    ["", "OpDecorate %var_Output_float2 Stream 1", "08722"],
  ),
  vulkan(
    "stage Vertex; OpDecorate %var_Input_double4 Location 0; OpDecorate %var_Input_int Location 2",
    ["Location 2", "Location 1", "08721"],
    ["", "OpDecorate %var_Input_int Flat", "06202"],
  ),
  vulkan(
    "stage Geometry; OpDecorate %var_Input_array3_float4 Location 0; OpDecorate %var_Input_array3_int Location 1",
    ["Geometry", "Vertex", "08721"],
  ),
  vulkan("stage Fragment; OpDecorate %var_Input_int Location 0; OpDecorate %var_Input_int Flat", [
    "Flat",
    "Centroid",
    "04744",
  ]),
];
