import type { Pass } from "../pass.js";

export const legalizePasses: readonly Pass[] = [];
