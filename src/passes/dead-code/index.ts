import type { Pass } from "../pass.js";
import { eliminateDeadMembers } from "./dead-members.js";
import { eliminateDeadInserts, vectorDce } from "./dead-parts.js";

export const deadCodePasses: readonly Pass[] = [eliminateDeadMembers, vectorDce, eliminateDeadInserts];
