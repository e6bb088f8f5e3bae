import type { Pass } from "../pass.js";

export const modulePasses: readonly Pass[] = [];
