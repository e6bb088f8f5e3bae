import { Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, Op, OperandKind } from "../../spirv/enums.js";
import { enumerants, type GrammarEntry } from "../../spirv/grammar.js";
import { OpCapability } from "../../spirv/operand-names.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { removeExtensions } from "./extensions.js";
import { NARROW_STORAGE, RequiredFeatures } from "./required-features.js";

export const trimCapabilities = wholeModulePass(
  {
    name: "trim-capabilities",
    summary:
      "Removes the capabilities that nothing needs, and their extensions, also where the module's version has " +
      "made those core. A capability whose need cannot be read off the module stays.",
  },
  (ir) => {
    if (!ir.features.has(Capability.Shader) || ir.features.has(Capability.Addresses)) return;
    const required = new RequiredFeatures(ir);
    const trimmable = trimmableCapabilities();
    const released: Capability[] = [];
    const isNeedless = (each: Capability): boolean => trimmable.includes(each) && !required.capabilities.has(each);
    for (const inst of ir.children(Section.Capabilities)) {
      if (ir.op(inst) !== Op.Capability || !isNeedless(ir.literal(inst, OpCapability.Capability))) continue;
      released.push(ir.literal(inst, OpCapability.Capability));
      ir.erase(inst);
    }
    // What a removed capability implied may still be needed.
    for (const capability of released) {
      if (!isNeedless(capability)) ir.features.require(capability);
      else released.push(...(entryOf(capability)?.capabilities ?? []));
    }
    trimImplied(ir, trimmable);
    trimExtensions(ir, required, trimmable);
  },
);

/** §2.1: a capability declares those that it depends on. */
function trimImplied(ir: Ir, trimmable: readonly Capability[]): void {
  const declarations = ir.children(Section.Capabilities).filter((inst) => ir.op(inst) === Op.Capability);
  const implied = new Set(
    declarations.flatMap((inst) => entryOf(ir.literal(inst, OpCapability.Capability))?.capabilities ?? []),
  );
  for (const inst of declarations) {
    if (
      implied.has(ir.literal(inst, OpCapability.Capability)) &&
      trimmable.includes(ir.literal(inst, OpCapability.Capability))
    )
      ir.erase(inst);
  }
}

function entryOf(capability: Capability): GrammarEntry | undefined {
  return enumerants(OperandKind.Capability).get(capability);
}

function trimExtensions(ir: Ir, required: RequiredFeatures, trimmable: readonly Capability[]): void {
  const declared = enumerants(OperandKind.Capability)
    .all()
    .filter((entry) => ir.features.has(entry.value));
  const needed = new Set(
    [...required.entries, ...declared].flatMap((entry) =>
      entry.firstVersion > ir.header.version ? entry.extensions : [],
    ),
  );
  const candidates = trimmable.flatMap((capability) => entryOf(capability)?.extensions ?? []);
  // The AMD extension also allows the core group instructions, and names an instruction set.
  if (ir.features.has(Capability.Groups)) needed.add("SPV_AMD_shader_ballot");
  removeExtensions(
    ir,
    candidates.filter((name) => !needed.has(name) && !ir.features.findImport(name)),
  );
}

/** Those whose every use `RequiredFeatures` recognizes. Others can change what plain instructions are allowed to do. */
function trimmableCapabilities(): Capability[] {
  return [
    ...NARROW_STORAGE.map(([, , capability]) => capability),
    Capability.Float16,
    Capability.Float64,
    Capability.Int8,
    Capability.Int16,
    Capability.Int64,
    Capability.Int64Atomics,
    Capability.Linkage,
    Capability.ClipDistance,
    Capability.CullDistance,
    Capability.DerivativeControl,
    Capability.InterpolationFunction,
    Capability.DrawParameters,
    Capability.DemoteToHelperInvocation,
    Capability.ShaderNonUniform,
    Capability.ShaderClockKHR,
    Capability.ImageQuery,
    Capability.ImageGatherExtended,
    Capability.MinLod,
    Capability.SparseResidency,
    Capability.InputAttachment,
    Capability.Sampled1D,
    Capability.Image1D,
    Capability.SampledBuffer,
    Capability.ImageBuffer,
    Capability.SampledRect,
    Capability.ImageRect,
    Capability.SampledCubeArray,
    Capability.ImageCubeArray,
    Capability.ImageMSArray,
    Capability.StorageImageMultisample,
    Capability.StorageImageExtendedFormats,
    Capability.StorageImageReadWithoutFormat,
    Capability.StorageImageWriteWithoutFormat,
    Capability.Groups,
    Capability.GroupNonUniform,
    Capability.GroupNonUniformVote,
    Capability.GroupNonUniformArithmetic,
    Capability.GroupNonUniformBallot,
    Capability.GroupNonUniformShuffle,
    Capability.GroupNonUniformShuffleRelative,
    Capability.GroupNonUniformClustered,
    Capability.GroupNonUniformQuad,
    Capability.GroupNonUniformPartitionedEXT,
    Capability.SubgroupBallotKHR,
    Capability.SubgroupVoteKHR,
    Capability.QuadControlKHR,
    Capability.FragmentShaderSampleInterlockEXT,
    Capability.FragmentShaderPixelInterlockEXT,
    Capability.FragmentShaderShadingRateInterlockEXT,
    Capability.FragmentBarycentricKHR,
    Capability.ComputeDerivativeGroupQuadsKHR,
    Capability.ComputeDerivativeGroupLinearKHR,
    Capability.PhysicalStorageBufferAddresses,
    Capability.VulkanMemoryModelDeviceScope,
    Capability.RayQueryKHR,
    Capability.RayTracingKHR,
    Capability.CooperativeMatrixKHR,
  ];
}
