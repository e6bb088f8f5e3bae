import { type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import type { Diagnostic } from "../spirv/diagnostic.js";
import { DebugOp, Op } from "../spirv/enums.js";
import { ExtSet } from "../spirv/grammar.js";
import { OpExtInst, OpLine, OpString } from "../spirv/operand-names.js";

type SourcePosition = Diagnostic["source"];

/** The place in the shader's source that an OpLine or DebugLine gives an instruction. The module may be broken. */
export function sourcePositionOf(ir: ReadonlyIr, inst: Inst): SourcePosition {
  const location = ir.debug.locationOf(inst);
  const markers = location ? ir.operands(location) : [markerBefore(ir, inst)];
  return markers.map((marker) => positionAt(ir, marker)).find((position) => position !== undefined);
}

function markerBefore(ir: ReadonlyIr, inst: Inst): Inst {
  for (let each = inst && ir.prev(inst); each; each = ir.prev(each)) {
    const op = ir.op(each);
    if (op === Op.Line || op === Op.NoLine) return each;
    if (isDebug(ir, each, DebugOp.DebugLine) || isDebug(ir, each, DebugOp.DebugNoLine)) return each;
  }
  return NONE;
}

function isDebug(ir: ReadonlyIr, inst: Inst, op: DebugOp): boolean {
  return ir.syntax.extSetOf(inst) === ExtSet.ShaderDebugInfo && ir.literal(inst, OpExtInst.Instruction) === op;
}

function positionAt(ir: ReadonlyIr, marker: Inst): SourcePosition {
  if (ir.op(marker) === Op.Line)
    return position(
      ir,
      ir.operand(marker, OpLine.File),
      ir.literal(marker, OpLine.Line),
      ir.literal(marker, OpLine.Column),
    );
  if (!isDebug(ir, marker, DebugOp.DebugLine)) return undefined;
  const [source = NONE, line = NONE, , column = NONE] = ir.operands(marker, OpExtInst.Operand1);
  const [file = NONE] = isDebug(ir, source, DebugOp.DebugSource) ? ir.operands(source, OpExtInst.Operand1) : [];
  return position(ir, file, ir.constants.index(line), ir.constants.index(column));
}

function position(ir: ReadonlyIr, file: Inst, line: number | undefined, column: number | undefined): SourcePosition {
  if (ir.op(file) !== Op.String || line === undefined) return undefined;
  return { file: ir.string(file, OpString.String), line, ...(column && { column }) };
}
