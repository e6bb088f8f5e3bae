import type { Pass } from "../pass.js";
import { codeSink } from "./code-sink.js";
import { loopFission } from "./fission.js";
import { loopFusion } from "./fusion.js";
import { loopInvariantCodeMotion } from "./licm.js";
import { loopPeeling } from "./peeling.js";
import { strengthReduction } from "./strength-reduction.js";
import { loopUnroll, loopUnrollPartial, unrollShortLoops } from "./unroll.js";
import { loopUnswitch } from "./unswitch.js";

export const loopsPasses: readonly Pass[] = [
  loopUnroll,
  loopUnrollPartial,
  unrollShortLoops,
  loopInvariantCodeMotion,
  loopPeeling,
  loopUnswitch,
  loopFusion,
  loopFission,
  codeSink,
  strengthReduction,
];
