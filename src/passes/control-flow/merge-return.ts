import { functionPass } from "../pass.js";
import { lowerReturns } from "../rewrite/lower-returns.js";

export const mergeReturn = functionPass(
  { name: "merge-return", summary: "Gives each function a single return, outside every construct." },
  (ir, fn) => {
    if (ir.nextBlock(ir.entryBlock(fn))) lowerReturns(ir, fn);
  },
);
