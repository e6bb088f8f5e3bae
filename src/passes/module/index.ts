import type { Pass } from "../pass.js";
import { canonicalizeIds } from "./canonicalize-ids.js";
import { compactIds } from "./compact-ids.js";
import { fixExtInstOpcodes } from "./fix-ext-inst-opcodes.js";
import { flattenDecorations } from "./flatten-decorations.js";
import { modifyMaximalReconvergence } from "./maximal-reconvergence.js";
import { removeDontInline } from "./remove-dont-inline.js";
import { removeDuplicates, unifyConstants } from "./remove-duplicates.js";
import { stripNonSemantic, stripReflect } from "./strip-nonsemantic.js";
import { removeUnusedInterfaceVariables } from "./unused-interface.js";

export const modulePasses: readonly Pass[] = [
  canonicalizeIds,
  compactIds,
  fixExtInstOpcodes,
  flattenDecorations,
  modifyMaximalReconvergence,
  removeDontInline,
  removeDuplicates,
  unifyConstants,
  stripNonSemantic,
  stripReflect,
  removeUnusedInterfaceVariables,
];
