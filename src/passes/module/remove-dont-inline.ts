import { FunctionControl } from "../../spirv/enums.js";
import { modulePass } from "../pass.js";

export const removeDontInline = modulePass(
  { name: "remove-dont-inline", summary: "Clears the DontInline hint of every function." },
  (ir) => {
    for (const fn of ir.functions()) ir.setLiteral(fn, 0, ir.literal(fn, 0) & ~FunctionControl.DontInline);
  },
);
