import { functionPass } from "../pass.js";
import { removeUnreachableBlocks } from "../rewrite/unreachable.js";

export const cfgCleanup = functionPass(
  {
    name: "cfg-cleanup",
    summary: "Removes unreachable blocks, and empties the unreachable merge and continue blocks that structure needs.",
  },
  removeUnreachableBlocks,
);
