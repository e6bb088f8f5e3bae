import type { Pass } from "../pass.js";
import { demotePhis } from "./demote-phis.js";
import { hoistCommonCode } from "./hoist-common-code.js";
import { inlineByCost } from "./inline-by-cost.js";
import { mergeFunctions } from "./merge-functions.js";
import { promoteParameters } from "./promote-parameters.js";
import { propagateArguments } from "./propagate-arguments.js";
import { shareConstants } from "./share-constants.js";
import { sinkCommonCode } from "./sink-common-code.js";
import { splitPhis } from "./split-phis.js";
import { trimSignatures } from "./trim-signatures.js";
import { widenLoads } from "./widen-loads.js";

export const sizePasses: readonly Pass[] = [
  inlineByCost,
  promoteParameters,
  propagateArguments,
  trimSignatures,
  mergeFunctions,
  hoistCommonCode,
  sinkCommonCode,
  widenLoads,
  splitPhis,
  demotePhis,
  shareConstants,
];
