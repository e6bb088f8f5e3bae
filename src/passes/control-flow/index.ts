import type { Pass } from "../pass.js";
import { bypassEmptyBlocks } from "./bypass-blocks.js";
import { cfgCleanup } from "./cfg-cleanup.js";
import { eliminateDeadBranches } from "./dead-branches.js";
import { ifConversion } from "./if-conversion.js";
import { mergeBlocks } from "./merge-blocks.js";
import { mergeReturn } from "./merge-return.js";

export const controlFlowPasses: readonly Pass[] = [
  eliminateDeadBranches,
  cfgCleanup,
  mergeBlocks,
  bypassEmptyBlocks,
  mergeReturn,
  ifConversion,
];
