import type { Pass } from "../pass.js";
import { eliminateDeadFunctions } from "./dead-functions.js";
import { inlineExhaustive } from "./inline-exhaustive.js";
import { wrapKill } from "./wrap-kill.js";

export const callsPasses: readonly Pass[] = [inlineExhaustive, eliminateDeadFunctions, wrapKill];
