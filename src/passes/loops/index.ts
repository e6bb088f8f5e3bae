import type { Pass } from "../pass.js";

export const loopsPasses: readonly Pass[] = [];
