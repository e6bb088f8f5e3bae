import type { Pass } from "../pass.js";
import { eliminateDeadCodeAggressive } from "./aggressive.js";
import { eliminateDeadConst, eliminateDeadVariables } from "./dead-globals.js";
import { eliminateDeadMembers } from "./dead-members.js";
import { eliminateDeadInserts, vectorDce } from "./dead-parts.js";

export const deadCodePasses: readonly Pass[] = [
  eliminateDeadCodeAggressive,
  eliminateDeadConst,
  eliminateDeadVariables,
  eliminateDeadMembers,
  vectorDce,
  eliminateDeadInserts,
];
