import type { Pass } from "../pass.js";
import { reorderMatrixProducts } from "./matrix-chains.js";
import { eliminateNormalize } from "./normalize.js";
import { shareReciprocals } from "./reciprocals.js";
import { regroupArithmetic } from "./regroup.js";
import { selectForStep } from "./step.js";

export const fastMathPasses: readonly Pass[] = [
  reorderMatrixProducts,
  eliminateNormalize,
  selectForStep,
  regroupArithmetic,
  shareReciprocals,
];
