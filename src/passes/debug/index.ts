import type { Pass } from "../pass.js";
import { stripDebug, stripDebugKeepReflection } from "./strip-debug.js";

export const debugPasses: readonly Pass[] = [stripDebug, stripDebugKeepReflection];
