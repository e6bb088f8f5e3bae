import { callSitesOf, isExternallyVisible } from "../../analysis/call-graph.js";
import { loopsOf } from "../../analysis/loops.js";
import { entryPoints, setInterface } from "../../ir/entry-points.js";
import { type Fn, type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { localizeDebugVariable } from "../debug/variables.js";
import { modulePass } from "../pass.js";
import { contentType } from "./accesses.js";

export const privateToLocal = modulePass(
  {
    name: "private-to-local",
    summary:
      "Makes a Private variable local to the one function that uses it, if that runs at most once per invocation.",
  },
  (ir) => {
    let hasMoved = false;
    const runsOnce = new Map<Fn, boolean>();
    for (const variable of ir.children(Section.Globals)) {
      if (ir.op(variable) !== Op.Variable || ir.literal(variable, 0) !== StorageClass.Private) continue;
      const pointers = [variable];
      const fn = soleUserFunction(ir, pointers);
      if (!fn || !ir.isEditable(fn) || ir.decorations.has(variable, Decoration.LinkageAttributes)) continue;
      if (!runsOnce.has(fn)) runsOnce.set(fn, runsAtMostOnce(ir, fn));
      if (!runsOnce.get(fn)) continue;
      localizeDebugVariable(ir, variable, fn);
      ir.prepend(ir.entryBlock(fn), variable);
      ir.setLiteral(variable, 0, StorageClass.Function);
      for (const pointer of pointers)
        ir.setType(pointer, ir.types.pointer(StorageClass.Function, contentType(ir, pointer)));
      hasMoved = true;
    }
    for (const entry of hasMoved ? entryPoints(ir) : []) {
      setInterface(
        ir,
        entry.inst,
        entry.interface.filter((variable) => ir.isGlobal(variable)),
      );
    }
  },
);

/** The one function that uses a variable, and only in ways that take any storage class. Adds its access chains. */
function soleUserFunction(ir: Ir, pointers: Inst[]): Fn {
  let fn: Fn = NONE;
  for (const pointer of pointers) {
    for (let use = ir.firstUse(pointer); use; use = ir.nextUse(use)) {
      const user = ir.user(use);
      const op = ir.op(user);
      if (op === Op.EntryPoint) continue;
      const isAccess = op === Op.Load || op === Op.CopyMemory || (op === Op.Store && ir.useIndex(use) === 0);
      if ((!isAccess && !isAccessChain(op)) || (fn && fn !== ir.functionOf(user))) return NONE;
      if (!isAccess) pointers.push(user);
      fn = ir.functionOf(user);
    }
  }
  return fn;
}

/** Otherwise the variable could carry a value from one call to the next. */
function runsAtMostOnce(ir: Ir, start: Fn): boolean {
  const seen = new Set([start]);
  for (const fn of seen) {
    const calls = callSitesOf(ir, fn);
    if (ir.decorations.has(fn, Decoration.LinkageAttributes)) return false;
    if (calls.length === 0) return true;
    const caller = ir.functionOf(calls[0]);
    if (calls.length > 1 || isExternallyVisible(ir, fn) || loopsOf(ir, caller).of(ir.blockOf(calls[0]))) return false;
    seen.add(caller);
  }
  return false;
}
