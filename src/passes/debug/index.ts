import type { Pass } from "../pass.js";
import { stripDebug } from "./strip-debug.js";

export const debugPasses: readonly Pass[] = [stripDebug];
