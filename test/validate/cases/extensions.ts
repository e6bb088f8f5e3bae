import { type Case, edited, snippet, VALID } from "./case.js";

export const graphCases: readonly Case[] = [
  edited("graph/type", "graph", "ARM 2 %tensor", "ARM 3 %tensor"),
  edited("graph/type", "graph", "%pair %pair\n", "%pair %uint\n"),
  edited("graph/duplicate", "graph", "%tensor 8", "%tensor 7"),
  edited("graph/duplicate", "graph", "%graph = ", 'OpGraphEntryPointARM %graph "main" %in %pair_in %out\n%graph = '),
  edited("result/type", "graph", "%tensor 8", "%uint 8"),
  edited("result/type", "graph", "OpGraphARM %signature", "OpGraphARM %tensor"),
  edited("graph/entry-point", "graph", "%pair_in %out\n", "%pair_in\n"),
  edited("graph/entry-point", "graph", "%in %pair_in %out", "%pair_in %in %out"),
  edited("graph/entry-point", "graph", "OpGraphEntryPointARM", ";"),
  edited("graph/order", "graph", "OpGraphEndARM", ""),
  edited("graph/order", "graph", "OpCompositeExtract %tensor %both 1", "OpCopyObject %tensor %first"),
  edited("graph/port", "graph", "InputARM %tensor %zero", "InputARM %tensor %two"),
  edited("graph/port", "graph", "InputARM %tensor %zero", "InputARM %tensor %one %zero"),
  edited("graph/port", "graph", "InputARM %tensor %zero", "InputARM %tensor %zero %zero"),
  edited("graph/port", "graph", "%second %zero %one", "%second %zero %zero"),
  edited("graph/port", "graph", "%second %zero %one", "%second %zero %two"),
  edited("graph/port", "graph", "%second %zero %one", "%both %zero %one"),
];

export const tensorCases: readonly Case[] = [
  edited("constant/type", "tensor-constants", "%row %one %two", "%row %one"),
  edited("constant/type", "tensor-constants", "%row %one %two", "%row %one %half"),
  edited("constant/type", "tensor-constants", "%row %one %two", "%shapeless %one %two"),
  edited("constant/type", "tensor-constants", "%grid %pair %pair %pair", "%grid %one %one %one"),
  edited("constant/type", "tensor-constants", "%grid %pair %pair %pair", "%grid %pair %pair %triple"),
  edited("constant/type", "tensor-constants", "ReplicateEXT %grid %one", "ReplicateEXT %grid %pair"),
];

const RAY_QUERIES = `OpCapability RayQueryKHR; OpExtension "SPV_KHR_ray_query"; %query = OpTypeRayQueryKHR;
  %queries = OpTypeArray %query %u2; %to_query = OpTypePointer Private %query; %to_queries = OpTypePointer Private %queries;
  %heap = OpVariable %to_queries Private; %first = OpAccessChain %to_query %heap %u0`;

export const rayQueryCases: readonly Case[] = [
  [VALID, "OpAccessChain %to_query %heap %x"],
  [VALID, "OpInBoundsAccessChain %to_query %heap %x"],
  ["operand/type", "OpCopyObject %to_query %first"],
].map(([code, origin]) => snippet(code, origin, `${RAY_QUERIES}; %q = ${origin}; OpRayQueryTerminateKHR %q`));

const halfOffset = edited("glsl/type", "glsl-std", "InterpolateAtOffset %input %f2", "InterpolateAtOffset %input %h2");
const halfOffsetText = halfOffset.text.replace(
  "%h = ",
  "%hvec2 = OpTypeVector %half 2\n%h2 = OpConstantNull %hvec2\n%h = ",
);
const AMD_HALF = 'OpExtension "SPV_AMD_gpu_shader_half_float"';

export const halfOffsetCases: readonly Case[] = [
  { ...halfOffset, text: halfOffsetText },
  { ...halfOffset, name: AMD_HALF, code: VALID, text: halfOffsetText.replace("%std = ", `${AMD_HALF}\n%std = `) },
];

const BFLOAT16 = 'OpCapability Int64\nOpCapability BFloat16TypeKHR\nOpExtension "SPV_KHR_bfloat16"';
const withBFloat16 = edited(VALID, "kernel", "OpCapability Int64", BFLOAT16);

export const openClCases: readonly Case[] = [
  edited(VALID, "kernel", "OpReturn\n", "%size_of_type = OpSizeOf %uint %pfloat\nOpReturn\n"),
  { ...withBFloat16, text: withBFloat16.text.replace("OpTypeFloat 16", "OpTypeFloat 16 BFloat16KHR") },
];

const MODULE = "clspv-reflection";

export const reflectionCases: readonly Case[] = [
  edited("extended/version", MODULE, "Reflection.5", "Reflection.4"),
  edited("extended/version", MODULE, "Reflection.5", "Reflection.99"),
  edited("extended/operand", MODULE, "%main %name", "%main %argument"),
  edited("extended/operand", MODULE, "%main %name", "%name %name"),
  edited("extended/operand", MODULE, "GLCompute %main", "Vertex %main"),
  edited("extended/operand", MODULE, "Constant %kernel", "Constant %info"),
  edited("extended/operand", MODULE, "%four %info", "%four %kernel"),
  edited("extended/operand", MODULE, "WorkDim %four", "WorkDim %signed"),
  edited("extended/operand", MODULE, "%format %four %four", "%format %four %name"),
  edited("extended/operand", MODULE, "DebugPrintf %format", "DebugPrintf %four"),
  edited("extended/operand", MODULE, "WorkDim %four", "WorkDim"),
  edited("extended/type", MODULE, "%info = OpExtInst %void", "%info = OpExtInst %uint"),
];
