import { decode } from "../../src/format/decode.js";
import { forEachWithin } from "../../src/ir/traversal.js";
import { debugOpOf, Marker, markerKind } from "../../src/passes/debug/debug-insts.js";
import { DebugOp, Op } from "../../src/spirv/enums.js";

/** What the function bodies of a module say about its source. Locals are given as `name:line`. */
export interface Described {
  /** The lines that have a marker. */
  readonly lines: Set<string>;
  /** Those whose marker covers an instruction of the code or a DebugValue. */
  readonly linesInUse: Set<string>;
  /** The locals that have a DebugDeclare or a DebugValue. */
  readonly locals: Set<string>;
  /** Those that somewhere have a place, or a value other than OpUndef. */
  readonly localsWithValue: Set<string>;
}

export function describedBy(bytes: Uint8Array): Described {
  const ir = decode(bytes);
  const found: Described = { lines: new Set(), linesInUse: new Set(), locals: new Set(), localsWithValue: new Set() };
  let line: string | undefined;
  for (const fn of ir.bodies()) {
    forEachWithin(ir, fn, (inst) => {
      const [marker, op] = [markerKind(ir, inst), debugOpOf(ir, inst)];
      if (ir.op(inst) === Op.Label || (marker?.ends && marker.slot !== Marker.Scope)) line = undefined;
      else if (marker && marker.slot !== Marker.Scope) {
        line = String(marker.slot === Marker.Line ? ir.literal(inst, 1) : ir.constants.index(ir.operand(inst, 3)));
        found.lines.add(line);
      } else if (!marker && line) found.linesInUse.add(line);
      if (op !== DebugOp.DebugDeclare && op !== DebugOp.DebugValue) return;
      const local = ir.operand(inst, 2);
      const name = `${ir.string(ir.operand(local, 2), 0)}:${ir.constants.index(ir.operand(local, 5))}`;
      found.locals.add(name);
      if (ir.op(ir.operand(inst, 3)) !== Op.Undef) found.localsWithValue.add(name);
    });
  }
  return found;
}
