import type { Pass } from "../pass.js";
import { setSpecConstantDefaults } from "./default-values.js";
import { foldSpecConstants } from "./fold-spec-constants.js";
import { freezeSpecConstants } from "./freeze.js";

export const specializationPasses: readonly Pass[] = [setSpecConstantDefaults, foldSpecConstants, freezeSpecConstants];
