import { definedLanes } from "../../eval/kernel.js";
import type { Inst } from "../../ir/handles.js";
import { Glsl, Op } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import { OpExtInst } from "../../spirv/operand-names.js";
import { undefinedBehaviour } from "../halt.js";
import { laneFromNumber, mapLanes, numberOf, scalarOfType } from "../numbers.js";
import type { Program } from "../program.js";
import type { Step } from "../thread.js";
import { pointerReader } from "./memory-access.js";

/** How far an input moves for each unit of a sample's number or of an offset. */
const INTERPOLATION_SLOPE = 1 / 64;

/** The instructions that belong to one shader stage, and hints. */
export function stageStep(program: Program, inst: Inst): Step | undefined {
  const { ir } = program;
  const op = ir.op(inst);
  switch (op) {
    case Op.DemoteToHelperInvocation:
      return (_, thread) => thread.stage.demote(thread);
    case Op.IsHelperInvocationEXT: {
      const result = program.register(inst);
      return (registers, thread) => {
        registers[result] = Number(thread.isDiscarded);
      };
    }
    case Op.EmitVertex:
    case Op.EmitStreamVertex:
    case Op.EndPrimitive:
    case Op.EndStreamPrimitive: {
      const stream = ir.operandCount(inst) > 0 ? program.operand(inst, 0) : 0;
      if (op === Op.EndPrimitive || op === Op.EndStreamPrimitive) {
        return (registers, thread) => thread.stage.endPrimitive(thread, Number(registers[stream] ?? 0));
      }
      return (registers, thread) => thread.stage.emitVertex(thread, Number(registers[stream] ?? 0));
    }
    case Op.SetMeshOutputsEXT: {
      const counts = ir.operands(inst).map((count) => program.register(count));
      return (registers, thread) => {
        const [vertices, primitives] =
          definedLanes(counts.map((count) => registers[count])) ??
          undefinedBehaviour("the size of a mesh is undefined");
        thread.stage.setMeshOutputs(vertices, primitives);
      };
    }
    case Op.AssumeTrueKHR: {
      const condition = program.operand(inst, 0);
      return (registers) => void (registers[condition] === 0 && undefinedBehaviour("an assumption does not hold"));
    }
    case Op.BeginInvocationInterlockEXT:
    case Op.EndInvocationInterlockEXT:
      return () => {};
    default:
      return ir.syntax.extSetOf(inst) === ExtSet.Glsl ? interpolationStep(program, inst) : undefined;
  }
}

/** The input's value, moved by an amount that depends on the instruction and its operand. */
function interpolationStep(program: Program, inst: Inst): Step | undefined {
  const { ir } = program;
  const which = ir.literal(inst, OpExtInst.Instruction);
  if (which < Glsl.InterpolateAtCentroid || which > Glsl.InterpolateAtOffset) return undefined;
  if (!ir.types.isPointer(ir.typeOf(ir.operand(inst, OpExtInst.Operand1)))) return undefined;
  const [result, type] = [program.register(inst), scalarOfType(ir, ir.typeOf(inst))];
  const inputOf = pointerReader(program, ir.operand(inst, OpExtInst.Operand1));
  const where = ir.operandCount(inst) > 3 ? program.operand(inst, 3) : 0;
  const whereType = where ? scalarOfType(ir, ir.typeOf(ir.operand(inst, OpExtInst.Operand1 + 1))) : type;
  const start = which === Glsl.InterpolateAtOffset ? 0 : 0.25;
  return (registers, thread) => {
    const lanes = where ? definedLanes(registers[where]) : [];
    const distance = lanes?.reduce<number>((sum, lane, i) => sum + (i + 1) * numberOf(lane, whereType), start);
    registers[result] =
      distance === undefined
        ? undefined
        : mapLanes(inputOf(registers, thread)?.load(), (lane) =>
            laneFromNumber(numberOf(lane, type) + distance * INTERPOLATION_SLOPE, type),
          );
  };
}
