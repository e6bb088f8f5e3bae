import type { RuleFamily } from "./context.js";
import { annotationRules } from "./decorations/annotations.js";
import { blockLayoutRules } from "./decorations/block-layout.js";
import { linkageRules } from "./decorations/linkage.js";
import { resourceRules } from "./decorations/resources.js";
import { extendedRules } from "./extended/extended.js";
import { cooperativeMatrixRules } from "./extensions/cooperative-matrices.js";
import { cooperativeVectorRules } from "./extensions/cooperative-vectors.js";
import { descriptorHeapRules } from "./extensions/descriptor-heaps.js";
import { graphRules } from "./extensions/graphs.js";
import { kernelExtensionRules } from "./extensions/kernel-extensions.js";
import { matrixConversionRules } from "./extensions/matrix-conversion.js";
import { meshShadingRules } from "./extensions/mesh-shading.js";
import { microscalingRules } from "./extensions/microscaling.js";
import { nodePayloadRules } from "./extensions/node-payloads.js";
import { rayTracingRules } from "./extensions/ray-tracing.js";
import { subgroupExtensionRules } from "./extensions/subgroup-extensions.js";
import { tensorRules } from "./extensions/tensors.js";
import { tileImageRules } from "./extensions/tile-images.js";
import { vendorImageRules } from "./extensions/vendor-images.js";
import { clientCapabilityRules } from "./features/client-capabilities.js";
import { moduleHeaderRules } from "./features/module-header.js";
import { imageHandleRules } from "./images/image-handles.js";
import { imageTypeRules } from "./images/image-types.js";
import { texelAccessRules } from "./images/texel-access.js";
import { builtInRules } from "./interfaces/built-ins.js";
import { interpolationRules } from "./interfaces/interpolation.js";
import { locationRules } from "./interfaces/locations.js";
import { accessChainRules } from "./memory/access-chains.js";
import { accessRules } from "./memory/accesses.js";
import { logicalPointerRules } from "./memory/logical-pointers.js";
import { variableRules } from "./memory/variables.js";
import { vulkanStorageRules } from "./memory/vulkan-storage.js";
import { deviceEnqueueRules } from "./operations/device-enqueue.js";
import { operationRules } from "./operations/operations.js";
import { entryPointRules } from "./stages/entry-points.js";
import { executionModeRules } from "./stages/execution-modes.js";
import { floatControlRules } from "./stages/float-controls.js";
import { stageLimitRules } from "./stages/stage-limits.js";
import { branchRules } from "./structure/branches.js";
import { functionRules } from "./structure/functions.js";
import { phiRules } from "./structure/phis.js";
import { atomicRules } from "./sync/atomics.js";
import { barrierRules } from "./sync/barriers.js";
import { groupRules } from "./sync/groups.js";
import { constantRules } from "./types/constants.js";
import { typeDeclarationRules } from "./types/declarations.js";
import { storageOnlyRules } from "./types/storage-only.js";
import { structRules } from "./types/structs.js";

/** Every family of rules, in the order in which they run. */
export const FAMILIES: readonly RuleFamily[] = [
  moduleHeaderRules,
  clientCapabilityRules,
  typeDeclarationRules,
  structRules,
  storageOnlyRules,
  constantRules,
  functionRules,
  branchRules,
  phiRules,
  operationRules,
  extendedRules,
  vulkanStorageRules,
  variableRules,
  accessRules,
  accessChainRules,
  logicalPointerRules,
  imageTypeRules,
  texelAccessRules,
  imageHandleRules,
  atomicRules,
  barrierRules,
  groupRules,
  entryPointRules,
  executionModeRules,
  floatControlRules,
  stageLimitRules,
  annotationRules,
  linkageRules,
  resourceRules,
  blockLayoutRules,
  builtInRules,
  locationRules,
  interpolationRules,
  rayTracingRules,
  meshShadingRules,
  microscalingRules,
  cooperativeMatrixRules,
  cooperativeVectorRules,
  tensorRules,
  tileImageRules,
  descriptorHeapRules,
  graphRules,
  deviceEnqueueRules,
  kernelExtensionRules,
  matrixConversionRules,
  nodePayloadRules,
  subgroupExtensionRules,
  vendorImageRules,
];
