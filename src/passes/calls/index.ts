import type { Pass } from "../pass.js";

export const callsPasses: readonly Pass[] = [];
