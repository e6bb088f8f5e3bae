import { type Inst, Section } from "../../ir/handles.js";
import { forEachInModule } from "../../ir/traversal.js";
import { Decoration, ExecutionMode, FPFastMathMode, Op, OperandKind } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";
import { OpDecorate, OpExecutionMode, Parameter } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { perRun } from "../environment/run.js";
import { type Entry, entriesOf, entriesReaching, entriesUsing, entryName, findMode } from "./stages.js";

const TRANSFORM_NEEDS = FPFastMathMode.AllowContract | FPFastMathMode.AllowReassoc;
/** Fast, and anything above the highest flag. Like spirv-val, this lets the unassigned bits in between pass. */
const NOT_IN_DEFAULTS = FPFastMathMode.Fast | -(2 * FPFastMathMode.AllowTransform);

/** SPV_KHR_float_controls2. */
export const floatControlRules: RuleFamily = {
  module(v) {
    const { ir } = v;
    let hasDefaults = false;
    for (const entry of entriesOf(v)) {
      const defaults = entry.modes.filter(
        (inst) => ir.literal(inst, OpExecutionMode.Mode) === ExecutionMode.FPFastMathDefault,
      );
      for (const inst of defaults) checkDefault(v, inst);
      if (defaults.length === 0) continue;
      hasDefaults = true;
      for (const mode of [ExecutionMode.ContractionOff, ExecutionMode.SignedZeroInfNanPreserve]) {
        const inst = findMode(v, entry, mode);
        const name = enumerantName(OperandKind.ExecutionMode, mode);
        if (inst) v.fault(inst, "float-controls/conflict", `${name} cannot be combined with FPFastMathDefault`);
      }
    }
    if (!hasDefaults && !ir.decorations.mayExist(Decoration.FPFastMathMode)) return;
    for (let inst = ir.first(Section.Annotations); inst; inst = ir.next(inst)) {
      if (ir.op(inst) === Op.Decorate) checkDecoration(v, inst, hasDefaults);
    }
  },
};

function checkTransform(v: Validation, inst: Inst, flags: number): void {
  if (flags & FPFastMathMode.AllowTransform && (flags & TRANSFORM_NEEDS) !== TRANSFORM_NEEDS) {
    v.fault(inst, "float-controls/flags", "AllowTransform needs both AllowContract and AllowReassoc");
  }
}

function checkDefault(v: Validation, inst: Inst): void {
  const { ir } = v;
  const [type, constant] = ir.operands(inst, Parameter.First);
  if (!ir.types.isFloat(type)) {
    v.fault(inst, "float-controls/type", `FPFastMathDefault applies to a float scalar type, not ${v.name(type)}`);
  }
  const flags = ir.types.width(ir.typeOf(constant)) === 32 ? ir.constants.index(constant) : undefined;
  if (flags === undefined) {
    v.fault(inst, "float-controls/flags", "the flags of FPFastMathDefault must be a fixed 32-bit integer constant");
  } else if (flags & NOT_IN_DEFAULTS) {
    v.fault(inst, "float-controls/flags", `FPFastMathDefault cannot have the flags ${flags & NOT_IN_DEFAULTS}`);
  } else checkTransform(v, inst, flags);
}

function checkDecoration(v: Validation, inst: Inst, hasDefaults: boolean): void {
  const { ir } = v;
  const target = ir.operand(inst, OpDecorate.Target);
  const kind: Decoration = ir.literal(inst, OpDecorate.Decoration);
  const flags = kind === Decoration.FPFastMathMode ? ir.literal(inst, Parameter.First) : 0;
  if (kind === Decoration.FPFastMathMode && ir.decorations.has(target, Decoration.NoContraction)) {
    v.fault(inst, "float-controls/conflict", `${v.name(target)} cannot have both FPFastMathMode and NoContraction`);
  }
  checkTransform(v, inst, flags);
  if (!hasDefaults || (kind !== Decoration.NoContraction && !(flags & FPFastMathMode.Fast))) return;
  const entry = entriesSeeing(v, target).find((each) => findMode(v, each, ExecutionMode.FPFastMathDefault));
  if (!entry) return;
  const what = kind === Decoration.NoContraction ? "NoContraction" : "the Fast flag";
  v.fault(target, "float-controls/conflict", `${entryName(v, entry)} has FPFastMathDefault, which excludes ${what}`);
}

const valuesByType = perRun(({ ir }) => {
  const values = new Map<Inst, Inst[]>();
  forEachInModule(ir, (inst) => {
    if (!values.get(ir.typeOf(inst))?.push(inst)) values.set(ir.typeOf(inst), [inst]);
  });
  return values;
});

/** The entry points whose code holds an instruction, names it, or has a value of it as a type. */
function entriesSeeing(v: Validation, target: Inst): Entry[] {
  const subjects = [target, ...(v.ir.uses.isResultType(target) ? (valuesByType(v).get(target) ?? []) : [])];
  return subjects.flatMap((each) => [...(v.ir.isGlobal(each) ? entriesUsing(v, each) : entriesReaching(v, each))]);
}
