import type { RuleFamily } from "./context.js";
import { descriptorLayoutRules } from "./decorations/descriptor-layout.js";
import { environmentFamilies } from "./environment-families.js";
import { extendedRules } from "./extended/extended.js";
import { clientCapabilityRules } from "./features/client-capabilities.js";
import { moduleHeaderRules } from "./features/module-header.js";
import { operationRules } from "./operations/operations.js";
import { branchRules } from "./structure/branches.js";
import { functionRules } from "./structure/functions.js";
import { phiRules } from "./structure/phis.js";
import { constantRules } from "./types/constants.js";
import { typeDeclarationRules } from "./types/declarations.js";
import { storageOnlyRules } from "./types/storage-only.js";
import { structRules } from "./types/structs.js";

/** Every family of rules, in the order in which they run. */
export const FAMILIES: readonly RuleFamily[] = [
  moduleHeaderRules,
  clientCapabilityRules,
  typeDeclarationRules,
  structRules,
  storageOnlyRules,
  constantRules,
  functionRules,
  branchRules,
  phiRules,
  operationRules,
  extendedRules,
  ...environmentFamilies,
  descriptorLayoutRules,
];
