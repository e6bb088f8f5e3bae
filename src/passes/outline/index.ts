import type { Pass } from "../pass.js";

export const outlinePasses: readonly Pass[] = [];
