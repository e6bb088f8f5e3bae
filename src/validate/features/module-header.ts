import { type Inst, NONE, Section } from "../../ir/handles.js";
import { AddressingModel, Capability, MemoryModel, Op, OperandKind } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";
import { printable } from "../../spirv/strings.js";
import { Version, versionText } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { standalone } from "../environment/run.js";

/** The extensions whose specifications ask for a later SPIR-V than 1.0. */
const EXTENSION_VERSIONS: Readonly<Record<string, Version>> = {
  SPV_KHR_vulkan_memory_model: Version.V1_3,
  SPV_QCOM_cooperative_matrix_conversion: Version.V1_3,
  SPV_EXT_mesh_shader: Version.V1_4,
  SPV_EXT_shader_invocation_reorder: Version.V1_4,
  SPV_KHR_workgroup_memory_explicit_layout: Version.V1_4,
  SPV_NV_cluster_acceleration_structure: Version.V1_4,
  SPV_NV_linear_swept_spheres: Version.V1_4,
  SPV_NV_shader_invocation_reorder: Version.V1_4,
  SPV_QCOM_image_processing: Version.V1_4,
  SPV_QCOM_image_processing2: Version.V1_4,
  SPV_KHR_opacity_micromap: Version.V1_4,
};

/** Extensions, imports and the memory model. */
export const moduleHeaderRules: RuleFamily = {
  instructions(on) {
    on(Op.Extension, checkExtension);
    on(Op.ExtInstImport, checkImport);
    on(Op.MemoryModel, checkMemoryModel);
    on(Op.SamplerImageAddressingModeNV, (v, inst) => {
      const width = v.ir.literal(inst, 0);
      if (width !== 32 && width !== 64) v.fault(inst, "module/handle-width", `handles are 32 or 64 bits, not ${width}`);
    });
  },
};

/** The header words (§2.3), and the instructions that a module has exactly one of (§2.4). */
export function checkModuleHeader(v: Validation): void {
  const { ir, env, limits } = v;
  const { version, bound } = ir.header;
  if (version < Version.V1_0 || version > Version.V1_6 || (version & 0xff) !== 0) {
    v.fault(NONE, "module/version", `0x${version.toString(16)} is not the version word of SPIR-V 1.0 to 1.6`);
  } else if (version > env.spirvVersion) {
    const newest = `${env.name} takes SPIR-V ${versionText(env.spirvVersion)} at most`;
    v.fault(NONE, "module/version", `the module is SPIR-V ${versionText(version)}, but ${newest} (see --target-env)`);
  }
  if (bound > limits.idBound) {
    v.fault(
      NONE,
      "limit/id-bound",
      `the id bound is ${bound}, but the limit is ${limits.idBound} (see --max-id-bound)`,
    );
  }
  requireOne(v, Section.MemoryModel, "OpMemoryModel");
  if (ir.features.has(Capability.BindlessTextureNV)) {
    requireOne(v, Section.SamplerAddressing, "OpSamplerImageAddressingModeNV");
  }
}

function requireOne(v: Validation, section: Section, name: string): void {
  const found = v.ir.children(section);
  if (found.length === 1) return;
  v.fault(found[1] ?? NONE, "layout/exactly-one", `the module needs exactly one ${name}, but has ${found.length}`);
}

function checkExtension(v: Validation, inst: Inst): void {
  const name = v.ir.string(inst, 0);
  if (!Object.hasOwn(EXTENSION_VERSIONS, name) || v.ir.header.version >= EXTENSION_VERSIONS[name]) return;
  const versions = `SPIR-V ${versionText(EXTENSION_VERSIONS[name])}, but this module is ${versionText(v.ir.header.version)}`;
  v.fault(inst, "feature/version", `the extension ${name} needs ${versions}`);
}

function checkImport(v: Validation, inst: Inst): void {
  const { ir } = v;
  const imported = ir.syntax.importOf(inst);
  if (!imported?.isNonSemantic) {
    if (imported?.table) return;
    v.fault(inst, "extended/unknown-set", `"${printable(ir.string(inst, 0))}" is not a known extended instruction set`);
  } else if (ir.header.version < Version.V1_6 && !ir.features.hasExtension("SPV_KHR_non_semantic_info")) {
    const message = "a non-semantic instruction set needs SPIR-V 1.6 or the extension SPV_KHR_non_semantic_info";
    v.fault(inst, "feature/extension", message);
  }
}

function checkMemoryModel(v: Validation, inst: Inst): void {
  const addressing: AddressingModel = v.ir.literal(inst, 0);
  const model: MemoryModel = v.ir.literal(inst, 1);
  const isPhysical = addressing === AddressingModel.Physical32 || addressing === AddressingModel.Physical64;
  if (model !== MemoryModel.Vulkan && v.ir.features.has(Capability.VulkanMemoryModel)) {
    const message = `the VulkanMemoryModel capability needs the Vulkan memory model, not ${enumerantName(OperandKind.MemoryModel, model)}`;
    v.fault(inst, "module/memory-model", message);
  }
  if (v.isVulkan && isPhysical) {
    const message = `Vulkan needs Logical or PhysicalStorageBuffer64 addressing, not ${enumerantName(OperandKind.AddressingModel, addressing)}`;
    v.fault(inst, "module/addressing-model", message, standalone(v, "None-04635"));
  }
  if (v.env.api !== "opencl") return;
  if (!isPhysical) {
    const message = `OpenCL needs Physical32 or Physical64 addressing, not ${enumerantName(OperandKind.AddressingModel, addressing)}`;
    v.fault(inst, "module/addressing-model", message);
  }
  if (model !== MemoryModel.OpenCL) {
    v.fault(
      inst,
      "module/memory-model",
      `OpenCL needs the OpenCL memory model, not ${enumerantName(OperandKind.MemoryModel, model)}`,
    );
  }
}
