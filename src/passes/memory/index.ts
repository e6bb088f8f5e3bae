import type { Pass } from "../pass.js";

export const memoryPasses: readonly Pass[] = [];
