import type { Pass } from "../pass.js";
import { outlineRegion } from "./outline-region.js";
import { outlineRegions } from "./outline-regions.js";
import { outlineRepeats } from "./outline-repeats.js";

export const outlinePasses: readonly Pass[] = [outlineRegion, outlineRegions, outlineRepeats];
