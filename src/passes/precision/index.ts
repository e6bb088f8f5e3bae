import type { Pass } from "../pass.js";

export const precisionPasses: readonly Pass[] = [];
