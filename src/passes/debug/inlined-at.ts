import { type Inst, NONE, PseudoOp, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { DebugOp } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import { OpExtInst, OpLine } from "../../spirv/operand-names.js";
import { callChain, createDebugInst, inlinedAtOf, LINE_START, Marker } from "./debug-insts.js";

/** Moves a callee's source positions to one call site, by adding that site to the end of each inlined-at chain. */
export class InlinedLocations {
  private readonly moved = new Map<Inst, Inst>();
  private readonly callScope: Inst;

  constructor(
    private readonly ir: Ir,
    private readonly callLocation: Inst,
  ) {
    this.callScope = callLocation && ir.operand(callLocation, Marker.Scope);
  }

  /** Moves the position of an instruction or a label, and of the debug records that follow it. */
  relocate(inst: Inst): void {
    const { ir } = this;
    for (const each of [inst, ...ir.debug.records.after(inst)]) {
      const location = ir.debug.locationOf(each);
      if (location && this.callScope)
        ir.debug.setLocation(
          each,
          this.memo(location, () => this.moveLocation(location)),
        );
    }
  }

  private memo(key: Inst, make: () => Inst): Inst {
    const made = this.moved.get(key) ?? make();
    this.moved.set(key, made);
    return made;
  }

  private moveLocation(location: Inst): Inst {
    const { ir } = this;
    const markers = ir.operands(location);
    const scope = markers[Marker.Scope];
    if (!scope) return location;
    markers[Marker.Scope] = this.memo(scope, () => {
      const chain = this.extendChain(inlinedAtOf(ir, location));
      return ir.append(
        Section.Hidden,
        createDebugInst(ir, scope, DebugOp.DebugScope, [ir.operand(scope, OpExtInst.Operand1), chain]),
      );
    });
    return ir.append(Section.Hidden, ir.create(PseudoOp.Location, NONE, markers));
  }

  private extendChain(innermost: Inst): Inst {
    const { ir } = this;
    let parent = this.memo(NONE, () =>
      this.addLink(this.callLine(), ir.operand(this.callScope, OpExtInst.Operand1), inlinedAtOf(ir, this.callLocation)),
    );
    for (const link of [...callChain(ir, innermost)].reverse()) {
      const outer = parent;
      parent = this.memo(link, () =>
        this.addLink(ir.operand(link, OpExtInst.Operand1), ir.operand(link, OpExtInst.Operand1 + 1), outer),
      );
    }
    return parent;
  }

  private addLink(line: number, scope: Inst, parent: Inst): Inst {
    const operands = parent ? [line, scope, parent] : [line, scope];
    return this.ir.append(Section.Globals, createDebugInst(this.ir, this.callScope, DebugOp.DebugInlinedAt, operands));
  }

  /** A constant in the non-semantic set, and a literal in the older ones. */
  private callLine(): number {
    const { ir, callLocation } = this;
    const [line, debugLine] = [ir.operand(callLocation, Marker.Line), ir.operand(callLocation, Marker.DebugLine)];
    const number = line ? ir.literal(line, OpLine.Line) : 0;
    if (ir.syntax.extSetOf(this.callScope) !== ExtSet.ShaderDebugInfo) return number;
    return debugLine ? ir.operand(debugLine, LINE_START) : ir.constants.uint(number);
  }
}
