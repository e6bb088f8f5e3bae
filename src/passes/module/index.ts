import type { Pass } from "../pass.js";
import { amdExtensionsToKhr } from "./amd-to-khr.js";
import { canonicalizeIds } from "./canonicalize-ids.js";
import { compactIds } from "./compact-ids.js";
import { convertToUntyped } from "./convert-to-untyped.js";
import { keepEntryPoint, renameEntryPoint } from "./entry-points.js";
import { fixExtInstOpcodes } from "./fix-ext-inst-opcodes.js";
import { flattenDecorations } from "./flatten-decorations.js";
import { modifyMaximalReconvergence } from "./maximal-reconvergence.js";
import { removeDontInline } from "./remove-dont-inline.js";
import { removeDuplicates, unifyConstants } from "./remove-duplicates.js";
import { stripNonSemantic, stripReflect } from "./strip-nonsemantic.js";
import { trimCapabilities } from "./trim-capabilities.js";
import { removeUnusedInterfaceVariables } from "./unused-interface.js";
import { upgradeMemoryModel } from "./upgrade-memory-model.js";

export const modulePasses: readonly Pass[] = [
  amdExtensionsToKhr,
  canonicalizeIds,
  compactIds,
  convertToUntyped,
  fixExtInstOpcodes,
  flattenDecorations,
  keepEntryPoint,
  renameEntryPoint,
  modifyMaximalReconvergence,
  removeDontInline,
  removeDuplicates,
  unifyConstants,
  stripNonSemantic,
  stripReflect,
  trimCapabilities,
  removeUnusedInterfaceVariables,
  upgradeMemoryModel,
];
