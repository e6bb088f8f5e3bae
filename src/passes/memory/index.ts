import type { Pass } from "../pass.js";
import { combineAccessChains, convertLocalAccessChains } from "./access-chains.js";
import { copyPropagateArrays } from "./copy-propagate-arrays.js";
import { privateToLocal } from "./private-to-local.js";
import { reduceLoadSize } from "./reduce-load-size.js";
import { scalarReplacement } from "./scalar-replacement.js";
import { eliminateLocalSingleBlock } from "./single-block.js";
import { eliminateLocalMultiStore, eliminateLocalSingleStore, ssaRewrite } from "./ssa-rewrite.js";

export const memoryPasses: readonly Pass[] = [
  privateToLocal,
  scalarReplacement,
  convertLocalAccessChains,
  combineAccessChains,
  eliminateLocalSingleBlock,
  eliminateLocalSingleStore,
  eliminateLocalMultiStore,
  ssaRewrite,
  copyPropagateArrays,
  reduceLoadSize,
];
