import type { Pass } from "../pass.js";
import { inlineByCost } from "./inline-by-cost.js";
import { mergeFunctions } from "./merge-functions.js";
import { promoteParameters } from "./promote-parameters.js";
import { propagateArguments } from "./propagate-arguments.js";
import { trimSignatures } from "./trim-signatures.js";

export const sizePasses: readonly Pass[] = [
  inlineByCost,
  promoteParameters,
  propagateArguments,
  trimSignatures,
  mergeFunctions,
];
