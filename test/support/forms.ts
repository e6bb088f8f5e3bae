import { cfgOf } from "../../src/analysis/cfg.js";
import { constructsOf } from "../../src/analysis/constructs.js";
import { decode } from "../../src/format/decode.js";
import type { Inst } from "../../src/ir/handles.js";
import type { ReadonlyIr } from "../../src/ir/ir.js";
import {
  convertsParameter,
  hasPlainSignedness,
  isInScope,
  isOneTripSwitch,
  isScoped,
  mayLoadAsOneValue,
  mistakenTypeOf,
} from "../../src/legality/forms.js";
import type { Pipeline } from "../../src/pipeline/pipeline.js";
import { describeRun, type PassRun, runPipeline } from "../../src/pipeline/runner.js";
import { Decoration, Op } from "../../src/spirv/enums.js";

/** The kinds of form in a module that some consumer cannot take. No pass may add one. */
function troublesomeForms(ir: ReadonlyIr): Set<string> {
  const forms = new Set<string>();
  const isRelaxed = (value: Inst) => ir.decorations.has(value, Decoration.RelaxedPrecision);
  for (const fn of ir.features.isStructured ? ir.bodies() : []) {
    const constructs = constructsOf(ir, fn);
    for (const block of cfgOf(ir, fn).order) {
      if (isOneTripSwitch(ir, block)) forms.add("one-trip switch");
      for (const inst of ir.children(block)) {
        const op = ir.op(inst);
        const operands = ir.operands(inst).filter((_, index) => ir.isIdOperand(inst, index));
        if (op === Op.Load && !mayLoadAsOneValue(ir, ir.typeOf(inst))) forms.add("whole block as a value");
        if (!hasPlainSignedness(ir, op, ir.typeOf(inst), ir.typeOf(operands[0] ?? inst))) forms.add("other signedness");
        if (operands.some((operand) => convertsParameter(ir, inst, operand))) forms.add("converted parameter");
        const values = operands.filter((def) => ir.typeOf(def) && ir.blockOf(def));
        const isOutOfScope = (def: Inst) => isScoped(ir, def) && !isInScope(constructs, ir.blockOf(def), block);
        if (op !== Op.Phi && values.some((def) => ir.types.isPointer(ir.typeOf(def)) && isOutOfScope(def))) {
          forms.add("pointer out of its scope");
        }
        const users = ir.uses.users(inst);
        if (mistakenTypeOf(ir, inst) && users.some((user) => ir.op(user) !== Op.Bitcast)) forms.add("uncast bit count");
        const isAmongRelaxed = [values, users].every((others) => others.length > 0 && others.every(isRelaxed));
        if (op === Op.Phi && isAmongRelaxed && !isRelaxed(inst) && 2 * values.length === operands.length) {
          forms.add("full precision among relaxed values");
        }
      }
    }
  }
  return forms;
}

/** Throws if some pass of a pipeline adds a kind of form that the module did not have. */
export function expectNoNewForms(module: Uint8Array, pipeline: Pipeline): void {
  const ir = decode(module);
  const had = troublesomeForms(ir);
  const after = (run: PassRun, changed: boolean): void => {
    const added = changed ? [...troublesomeForms(ir)].filter((form) => !had.has(form)) : [];
    if (added.length > 0)
      throw new Error(`${describeRun(run)} makes a form that consumers refuse: ${added.join(", ")}`);
  };
  runPipeline(ir, pipeline, { hooks: [{ after }] });
  ir.dispose();
}
