import type { Pass } from "../pass.js";
import { ccp } from "./ccp.js";
import { localRedundancyElimination, redundancyElimination } from "./redundancy.js";
import { eliminateInsertExtract, simplifyInstructions } from "./simplify.js";

export const valuesPasses: readonly Pass[] = [
  ccp,
  redundancyElimination,
  localRedundancyElimination,
  simplifyInstructions,
  eliminateInsertExtract,
];
