import type { Pass } from "../pass.js";

export const deadCodePasses: readonly Pass[] = [];
