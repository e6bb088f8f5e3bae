import { type Pipeline, passes } from "./pipeline.js";

/** What -Ofast adds to -O. Equal work is shared before regrouping, which prices a value by its users. */
export const FAST_MATH: Pipeline = passes(
  "redundancy-elimination",
  "reorder-matrix-products",
  "eliminate-normalize",
  "select-for-step",
  "redundancy-elimination",
  "regroup-arithmetic",
  "share-reciprocals",
  "simplify-instructions",
  "redundancy-elimination",
  "eliminate-dead-code-aggressive",
);
