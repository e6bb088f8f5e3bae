import type { Inst } from "../../ir/handles.js";
import { Op } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { OpExtInst } from "../../spirv/operand-names.js";
import { unsupported } from "../halt.js";
import type { Program } from "../program.js";
import type { Step } from "../thread.js";
import { atomicStep } from "./atomics.js";
import { imageStep } from "./images.js";
import { memoryStep } from "./memory-access.js";
import { pureStep } from "./pure.js";
import { stageStep } from "./stage.js";

/** The closure for an instruction that one invocation executes by itself. */
export function compileStep(program: Program, inst: Inst): Step {
  const { ir } = program;
  const step =
    memoryStep(program, inst) ??
    pureStep(program, inst) ??
    imageStep(program, inst) ??
    atomicStep(program, inst) ??
    stageStep(program, inst);
  if (step) return step;
  if (ir.op(inst) !== Op.ExtInst) return unsupported(`this use of ${opName(ir.op(inst))}`);
  const imported = ir.syntax.importOf(ir.operand(inst, OpExtInst.Set));
  const number = ir.literal(inst, OpExtInst.Instruction);
  return unsupported(`this use of ${imported?.name} ${imported?.table?.get(number)?.name ?? number}`);
}
