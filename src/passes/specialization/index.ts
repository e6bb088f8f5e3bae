import type { Pass } from "../pass.js";

export const specializationPasses: readonly Pass[] = [];
