import type { Pass } from "../pass.js";
import { fixCallArguments } from "./fix-call-arguments.js";
import { fixStorageClass } from "./fix-storage-class.js";
import { inlineOpaque } from "./inline-opaque.js";
import { placeInterlocks } from "./interlock-placement.js";
import { interpolateFixup } from "./interpolate-fixup.js";
import { legalizeMultidimArray } from "./multidim-array.js";
import { replaceInvalidOpcode } from "./replace-invalid-opcode.js";
import { promoteResourceLocals } from "./resource-locals.js";
import { spreadVolatileSemantics } from "./spread-volatile.js";
import { avoidUnreachableInLoops } from "./unreachable-in-loops.js";

export const legalizePasses: readonly Pass[] = [
  fixCallArguments,
  fixStorageClass,
  inlineOpaque,
  placeInterlocks,
  interpolateFixup,
  legalizeMultidimArray,
  replaceInvalidOpcode,
  promoteResourceLocals,
  spreadVolatileSemantics,
  avoidUnreachableInLoops,
];
