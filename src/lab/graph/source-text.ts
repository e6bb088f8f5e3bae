import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { forEachInModule } from "../../ir/traversal.js";
import { debugOpOf } from "../../passes/debug/debug-insts.js";
import type { Diagnostic } from "../../spirv/diagnostic.js";
import { DebugOp, Op } from "../../spirv/enums.js";

const LEFT_OUT = "(text left out)";

/** OpModuleProcessed holds the compiler's command line, and so its macros. */
const TEXT_OPS = [Op.Source, Op.SourceContinued, Op.ModuleProcessed, Op.String];
const TEXT_LINE = new RegExp(
  `^\\s*(?:%\\S+ = )?(?:Op(?:${TEXT_OPS.map((op) => Op[op]).join("|")}) |OpUnknown\\((?:${TEXT_OPS.join("|")}),)`,
);

/** In these debug instructions, strings from this operand on are source, macros or a command line. */
const FIRST_TEXT_OPERAND: Readonly<Record<number, number>> = {
  [DebugOp.DebugSource]: 3,
  [DebugOp.DebugSourceContinued]: 0,
  [DebugOp.DebugMacroDef]: 4,
  [DebugOp.DebugEntryPoint]: 0,
};

/** The other sets whose strings are known to be formats and names. */
const NAMING_SETS = /^NonSemantic\.(?:DebugPrintf$|ClspvReflection\.)/;

/** Decides what is shown of an instruction, given its line of assembly. */
export type LineFilter = (ir: Ir, inst: Inst, line: string) => string;

/**
 * Leaves the source text out of `input` and of whatever passes make of it. An OpString is shown only if the input uses
 * it as nothing but a name: one without uses may be source whose DebugSource has been stripped.
 */
export function sourceTextFilter(input: Ir): LineFilter {
  const [names, texts] = [new Set<Inst>(), new Set<Inst>()];
  forEachInModule(input, (user) => {
    input.operands(user).forEach((operand, index) => {
      if (!input.isIdOperand(user, index) || input.op(operand) !== Op.String) return;
      (takesName(input, user, index) ? names : texts).add(operand);
    });
  });
  const shown = new Set([...names].filter((name) => !texts.has(name)).map((name) => input.string(name, 0)));
  return (ir, inst, line) => {
    const op = ir.op(inst);
    return !TEXT_OPS.includes(op) || (op === Op.String && shown.has(ir.string(inst, 0))) ? line : withoutText(line);
  };
}

function takesName(ir: Ir, user: Inst, index: number): boolean {
  const op = ir.op(user);
  if (op !== Op.ExtInst && op !== Op.ExtInstWithForwardRefsKHR) return op === Op.Line || op === Op.Source;
  const debugOp = debugOpOf(ir, user);
  if (debugOp === undefined) return NAMING_SETS.test(ir.syntax.importOf(ir.operand(user, 0))?.name ?? "");
  return debugOp in DebugOp && index < (FIRST_TEXT_OPERAND[debugOp] ?? Number.POSITIVE_INFINITY);
}

/** Text that is not UTF-8 is printed as raw words, after a `!` or an `OpUnknown`. */
function withoutText(line: string): string {
  return TEXT_LINE.test(line) ? line.replace(/(?: ["!]|(?<=OpUnknown\(\d+, \d+\)) ).*/s, ` ${LEFT_OUT}`) : line;
}

/** A fault quotes its instruction and the neighbours, which may be source. */
export function withoutSourceText(fault: Diagnostic): Diagnostic {
  const { instruction, before, after } = fault;
  return {
    ...fault,
    ...(instruction && { instruction: withoutText(instruction) }),
    ...(before && { before: before.map(withoutText) }),
    ...(after && { after: after.map(withoutText) }),
  };
}
