import type { Inst } from "../../ir/handles.js";
import { Capability, Op, OperandKind } from "../../spirv/enums.js";
import { enumerants } from "../../spirv/grammar.js";
import { OpCapability } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";

/** Capability names, by the version of an API that first takes them without a SPIR-V extension. */
type Introductions = readonly (readonly [Version, string])[];

const VULKAN: Introductions = [
  [
    Version.V1_0,
    `Matrix Shader Geometry Tessellation Float16 Float64 Int8 Int16 Int64 Int64Atomics TessellationPointSize
    GeometryPointSize ImageGatherExtended StorageImageMultisample UniformBufferArrayDynamicIndexing
    SampledImageArrayDynamicIndexing StorageBufferArrayDynamicIndexing StorageImageArrayDynamicIndexing ClipDistance
    CullDistance ImageCubeArray SampleRateShading InputAttachment SparseResidency MinLod Sampled1D Image1D
    SampledCubeArray SampledBuffer ImageBuffer ImageMSArray StorageImageExtendedFormats ImageQuery DerivativeControl
    InterpolationFunction TransformFeedback GeometryStreams StorageImageReadWithoutFormat
    StorageImageWriteWithoutFormat MultiViewport`,
  ],
  [
    Version.V1_1,
    `GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformShuffle
    GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformQuad DrawParameters StorageBuffer16BitAccess
    UniformAndStorageBuffer16BitAccess StoragePushConstant16 StorageInputOutput16 DeviceGroup MultiView
    VariablePointersStorageBuffer VariablePointers`,
  ],
  [
    Version.V1_2,
    `ShaderLayer ShaderViewportIndex StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
    DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ ShaderNonUniform
    RuntimeDescriptorArray InputAttachmentArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexing
    StorageTexelBufferArrayDynamicIndexing UniformBufferArrayNonUniformIndexing SampledImageArrayNonUniformIndexing
    StorageBufferArrayNonUniformIndexing StorageImageArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexing
    UniformTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexing VulkanMemoryModel
    VulkanMemoryModelDeviceScope PhysicalStorageBufferAddresses`,
  ],
  [
    Version.V1_3,
    "DemoteToHelperInvocation DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked DotProduct",
  ],
  [Version.V1_4, "FloatControls2"],
];

const OPENCL_2_0 = 0x20000 as Version;
const OPENCL_2_2 = 0x20200 as Version;

const OPENCL: Introductions = [
  [Version.V1_2, "Addresses Linkage Kernel Vector16 Float16Buffer Float16 Float64 Int8 Int16 Int64 ImageBasic"],
  [OPENCL_2_0, "Pipes Groups DeviceEnqueue GenericPointer"],
  [OPENCL_2_2, "SubgroupDispatch PipeStorage"],
];

/** What an OpenCL device with ImageBasic also takes. */
const OPENCL_IMAGES: Introductions = [
  [Version.V1_2, "LiteralSampler Sampled1D Image1D SampledBuffer ImageBuffer"],
  [OPENCL_2_0, "ImageReadWrite"],
];

/** The capabilities that Vulkan and OpenCL accept. */
export const clientCapabilityRules: RuleFamily = {
  instructions(on) {
    on(Op.Capability, checkCapability);
  },
};

function checkCapability(v: Validation, inst: Inst): void {
  const { api, name: envName } = v.env;
  const entry = enumerants(OperandKind.Capability).get(v.ir.literal(inst, OpCapability.Capability));
  if (!entry || (api !== "vulkan" && api !== "opencl") || isCore(v, entry.name)) return;
  // spirv-val takes any capability for this one target.
  if (envName === "vulkan1.1spv1.4") return;
  // A missing extension that the module's version also needs has been reported already.
  if (entry.extensions.some((name) => v.ir.features.hasExtension(name)) || !v.isFirst(entry)) return;
  const unless = entry.extensions.length > 0 ? ` without the extension ${entry.extensions.join(" or ")}` : "";
  v.fault(inst, "feature/client-capability", `${envName} does not allow the capability ${entry.name}${unless}`);
}

function isCore({ env, ir }: Validation, name: string): boolean {
  const word = new RegExp(`\\b${name}\\b`);
  const isIn = (list: Introductions): boolean =>
    list.some(([since, names]) => env.apiVersion >= since && word.test(names));
  if (env.api === "vulkan") return isIn(VULKAN);
  if (env.embedded && name === "Int64") return false;
  return isIn(OPENCL) || (ir.features.has(Capability.ImageBasic) && isIn(OPENCL_IMAGES));
}
