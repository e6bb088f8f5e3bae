import { callSitesOf, isExternallyVisible } from "../../analysis/call-graph.js";
import { loopsOf } from "../../analysis/loops.js";
import { entryPoints, setInterface } from "../../ir/entry-points.js";
import { type Fn, type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap, withTables } from "../../ir/tables.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpStore, OpVariable } from "../../spirv/operand-names.js";
import { localizeDebugVariable } from "../debug/variables.js";
import { modulePass } from "../pass.js";
import { cloneInst } from "../rewrite/clone.js";
import { replaceOperand } from "../rewrite/values.js";
import { contentType } from "./accesses.js";

export const privateToLocal = modulePass(
  {
    name: "private-to-local",
    summary:
      "Makes a Private variable local to the function that uses it, if that runs at most once per invocation. " +
      "Functions that serve different entry points each get their own.",
  },
  (ir) => {
    let hasMoved = false;
    const roots = new Map<Fn, Fn>();
    const rootOf = (fn: Fn): Fn => (ir.isEditable(fn) ? soleRootOf(ir, fn, roots) : NONE);
    for (const variable of ir.children(Section.Globals)) {
      if (ir.op(variable) !== Op.Variable || ir.literal(variable, OpVariable.StorageClass) !== StorageClass.Private)
        continue;
      const pointers = [variable];
      const functions = userFunctions(ir, pointers);
      if (functions.length === 0 || ir.decorations.has(variable, Decoration.LinkageAttributes)) continue;
      // With a root each, no invocation runs two of them.
      const ownRoots = new Set(functions.map(rootOf));
      if (ownRoots.has(NONE) || ownRoots.size < functions.length) continue;
      for (const pointer of pointers) {
        ir.setType(pointer, ir.types.pointer(StorageClass.Function, contentType(ir, pointer)));
      }
      localizeDebugVariable(ir, variable, moveInto(ir, variable, functions));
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

const ANY_STORAGE = [Op.Load, Op.CopyMemory, Op.ImageTexelPointer];

/** The functions that use a variable; none, unless every use takes any storage class. Adds its access chains. */
function userFunctions(ir: Ir, pointers: Inst[]): Fn[] {
  const functions = new Set<Fn>();
  for (const pointer of pointers) {
    for (let use = ir.uses.first(pointer); use; use = ir.uses.next(use)) {
      const user = ir.uses.user(use);
      const op = ir.op(user);
      if (op === Op.EntryPoint) continue;
      const isAccess = ANY_STORAGE.includes(op) || (op === Op.Store && ir.uses.index(use) === OpStore.Pointer);
      if (!isAccess && !isAccessChain(op)) return [];
      if (!isAccess) pointers.push(user);
      functions.add(ir.functionOf(user));
    }
  }
  return [...functions].sort((a, b) => a - b);
}

/**
 * The uncalled function, such as an entry point, through which alone `start` runs, and at most once. NONE if there is
 * none, since a variable could then carry a value from one call to the next.
 */
function soleRootOf(ir: Ir, start: Fn, known: Map<Fn, Fn>): Fn {
  const path: Fn[] = [];
  let fn = start;
  for (; fn && !known.has(fn); fn = soleCallerOf(ir, fn)) {
    // Until the walk ends, this is also the answer for a cycle of calls.
    known.set(fn, isRoot(ir, fn) ? fn : NONE);
    path.push(fn);
  }
  const root = known.get(fn || path[path.length - 1]) as Fn;
  for (const each of path) known.set(each, root);
  return root;
}

/** An instruction that takes a function, as a cooperative matrix's reduction does, may run it often. */
function isRoot(ir: Ir, fn: Fn): boolean {
  if (ir.decorations.has(fn, Decoration.LinkageAttributes)) return false;
  return ir.uses.users(fn).every((user) => isEntryDeclaration(ir, user));
}

/** The function that holds the only call of `fn`, outside any loop; or NONE. */
function soleCallerOf(ir: Ir, fn: Fn): Fn {
  const calls = callSitesOf(ir, fn);
  if (calls.length !== 1 || ir.decorations.has(fn, Decoration.LinkageAttributes) || isExternallyVisible(ir, fn))
    return NONE;
  const caller = ir.functionOf(calls[0]);
  return loopsOf(ir, caller).of(ir.blockOf(calls[0])) ? NONE : caller;
}

function isEntryDeclaration(ir: Ir, inst: Inst): boolean {
  return ir.parent(inst) === Section.EntryPoints || ir.parent(inst) === Section.ExecutionModes;
}

/** The first function gets the variable itself, and each other one a copy. Returns them all. */
function moveInto(ir: Ir, variable: Inst, [home, ...others]: readonly Fn[]): Inst[] {
  ir.prepend(ir.entryBlock(home), variable);
  ir.setLiteral(variable, OpVariable.StorageClass, StorageClass.Function);
  if (others.length === 0) return [variable];
  const copyFor = (fn: Fn): Inst =>
    withTables(() => ir.prepend(ir.entryBlock(fn), cloneInst(ir, variable, borrowMap())));
  const copies = new Map(others.map((fn) => [fn, copyFor(fn)]));
  for (const user of ir.uses.users(variable)) {
    const copy = copies.get(ir.functionOf(user));
    if (copy) replaceOperand(ir, user, variable, copy);
  }
  return [variable, ...copies.values()];
}
