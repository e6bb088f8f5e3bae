import type { Pass } from "../pass.js";

export const resourcesPasses: readonly Pass[] = [];
