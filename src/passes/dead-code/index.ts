import type { Pass } from "../pass.js";
import { eliminateDeadMembers } from "./dead-members.js";

export const deadCodePasses: readonly Pass[] = [eliminateDeadMembers];
