import type { Pass } from "../pass.js";

export const controlFlowPasses: readonly Pass[] = [];
