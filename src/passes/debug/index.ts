import type { Pass } from "../pass.js";

export const debugPasses: readonly Pass[] = [];
