import type { Pass } from "../pass.js";
import { convertRelaxedToHalf } from "./convert-to-half.js";
import { relaxFloatOps } from "./relax-float-ops.js";

export const precisionPasses: readonly Pass[] = [convertRelaxedToHalf, relaxFloatOps];
