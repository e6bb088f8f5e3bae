import { type Inst, NONE, Section } from "../../ir/handles.js";
import { AddressingModel, Capability, MemoryModel, Op, OperandKind } from "../../spirv/enums.js";
import { type ExtImport, enumerantName } from "../../spirv/grammar.js";
import { OpExtension, OpMemoryModel, OpSamplerImageAddressingModeNV } from "../../spirv/operand-names.js";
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

/** The first and last version that the name of a set can end in. Later debug information for shaders only adds to it. */
const SET_VERSIONS: Readonly<Record<string, readonly [number, number]>> = {
  "NonSemantic.Shader.DebugInfo.": [100, Infinity],
  "NonSemantic.Graph.DebugInfo.": [1, 1],
  "Arm.ExperimentalMLOperations.": [1, 1],
};

/** Extensions, imports and the memory model. */
export const moduleHeaderRules: RuleFamily = {
  instructions(on) {
    on(Op.Extension, checkExtension);
    on(Op.MemoryModel, checkMemoryModel);
    on(Op.SamplerImageAddressingModeNV, (v, inst) => {
      const width = v.ir.literal(inst, OpSamplerImageAddressingModeNV.BitWidth);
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
  // The instructions of an unknown set are unsound, which may keep the rules for single instructions from running.
  for (let inst = ir.first(Section.Imports); inst; inst = ir.next(inst)) checkImport(v, inst);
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
  const name = v.ir.string(inst, OpExtension.Name);
  if (!Object.hasOwn(EXTENSION_VERSIONS, name) || v.ir.header.version >= EXTENSION_VERSIONS[name]) return;
  const versions = `SPIR-V ${versionText(EXTENSION_VERSIONS[name])}, but this module is ${versionText(v.ir.header.version)}`;
  v.fault(inst, "feature/version", `the extension ${name} needs ${versions}`);
}

function checkImport(v: Validation, inst: Inst): void {
  const { header, features, syntax } = v.ir;
  const imported = syntax.importOf(inst);
  if (!imported) return;
  const family = imported.table?.name;
  const name = (): string => `"${printable(imported.name)}"`;
  const versions = family && Object.hasOwn(SET_VERSIONS, family) ? SET_VERSIONS[family] : undefined;
  if (!family && !imported.isNonSemantic) {
    v.fault(inst, "extended/unknown-set", `${name()} is not a known extended instruction set`);
  } else if (
    imported.isNonSemantic &&
    header.version < Version.V1_6 &&
    !features.hasExtension("SPV_KHR_non_semantic_info")
  ) {
    const message = "a non-semantic instruction set needs SPIR-V 1.6 or the extension SPV_KHR_non_semantic_info";
    v.fault(inst, "feature/extension", message);
  } else if (versions && (versionOfImport(imported) < versions[0] || versionOfImport(imported) > versions[1])) {
    const expected = versions[0] === versions[1] ? `the version ${versions[0]}` : `a version from ${versions[0]} up`;
    v.fault(inst, "extended/version", `the name ${name()} must end in ${expected}`);
  } else if (family === "NonSemantic.Graph.DebugInfo." && !features.hasExtension("SPV_ARM_graph")) {
    v.fault(inst, "feature/extension", `${name()} needs the extension SPV_ARM_graph`);
  }
}

/** 0 if the name does not end in a number. */
export function versionOfImport({ name, table }: ExtImport): number {
  const suffix = name.slice(table?.name.length);
  return /^\d+$/.test(suffix) ? Number(suffix) : 0;
}

function checkMemoryModel(v: Validation, inst: Inst): void {
  const addressing: AddressingModel = v.ir.literal(inst, OpMemoryModel.AddressingModel);
  const model: MemoryModel = v.ir.literal(inst, OpMemoryModel.MemoryModel);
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
