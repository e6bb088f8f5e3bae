import { FunctionControl } from "../../spirv/enums.js";
import { OpFunction } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";

export const removeDontInline = modulePass(
  { name: "remove-dont-inline", summary: "Clears the DontInline hint of every function." },
  (ir) => {
    for (const fn of ir.functions())
      ir.setLiteral(
        fn,
        OpFunction.FunctionControl,
        ir.literal(fn, OpFunction.FunctionControl) & ~FunctionControl.DontInline,
      );
  },
);
