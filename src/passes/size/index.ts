import type { Pass } from "../pass.js";

export const sizePasses: readonly Pass[] = [];
