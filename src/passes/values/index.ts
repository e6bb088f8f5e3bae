import type { Pass } from "../pass.js";

export const valuesPasses: readonly Pass[] = [];
