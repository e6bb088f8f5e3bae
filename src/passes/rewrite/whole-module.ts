import { type ModulePass, modulePass, type Pass, type PassInfo } from "../pass.js";
import { refuseUnknownWords } from "../refusal.js";

/** A module pass that must see every use of what it changes. It refuses or skips a module that it cannot fully read. */
export function wholeModulePass<Argument = undefined>(
  info: PassInfo<Argument>,
  run: ModulePass<Argument>["run"],
): Pass {
  return modulePass(info, (ir, context) => {
    if (!ir.hasUnknownWords) run(ir, context);
    else if (info.guarantees) refuseUnknownWords(ir);
    else context.warn("pass/skipped", `--${info.name} was skipped: the module has instructions outside the grammar`);
  });
}
