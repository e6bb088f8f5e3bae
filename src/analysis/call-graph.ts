import type { Fn, Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Decoration, LinkageType, Op } from "../spirv/enums.js";
import { OpFunctionCall } from "../spirv/operand-names.js";
import { moduleAnalysis } from "./cache.js";

/** The OpFunctionCall instructions that call a function, oldest first. */
export function callSitesOf(ir: ReadonlyIr, fn: Fn): Inst[] {
  return ir.uses
    .users(fn)
    .filter((user) => ir.op(user) === Op.FunctionCall && ir.operand(user, OpFunctionCall.Function) === fn)
    .reverse();
}

/** Whether anything but the module's own calls can reach a function: an entry point, an export, a function pointer. */
export function isExternallyVisible(ir: ReadonlyIr, fn: Fn): boolean {
  for (let use = ir.uses.first(fn); use; use = ir.uses.next(use)) {
    if (ir.op(ir.uses.user(use)) !== Op.FunctionCall || ir.uses.index(use) !== 0) return true;
  }
  return ir.decorations.has(fn, Decoration.LinkageAttributes) && ir.entryBlock(fn) !== 0;
}

/** Whether a linker may put another body in place of a function's own (SPV_AMD_weak_linkage). */
export function isOverridable(ir: ReadonlyIr, fn: Fn): boolean {
  if (!ir.decorations.mayExist(Decoration.LinkageAttributes)) return false;
  const linkage = ir.decorations.find(fn, Decoration.LinkageAttributes);
  return Boolean(linkage) && ir.literal(linkage, ir.operandCount(linkage) - 1) === LinkageType.WeakAMD;
}

/** Which function calls, or otherwise refers to, which. It is read off the use lists, so it costs no walk of the code. */
export class CallGraph {
  /** Every function, each after those that it calls, recursion aside. */
  readonly bottomUp: Fn[] = [];
  private readonly calleeLists = new Map<Fn, Fn[]>();
  private readonly callerLists = new Map<Fn, Fn[]>();
  private readonly recursive = new Set<Fn>();

  constructor(ir: ReadonlyIr) {
    const functions = ir.functions();
    for (const fn of functions) {
      this.calleeLists.set(fn, []);
      this.callerLists.set(fn, []);
    }
    for (const callee of functions) {
      for (let use = ir.uses.first(callee); use; use = ir.uses.next(use)) {
        // An extended instruction only describes a function, as DebugFunctionDefinition does its own.
        if (ir.op(ir.uses.user(use)) === Op.ExtInst) continue;
        const callees = this.calleeLists.get(ir.functionOf(ir.uses.user(use)));
        if (callees && callees[callees.length - 1] !== callee) callees.push(callee);
      }
    }
    for (const caller of functions)
      for (const callee of this.callees(caller)) this.callerLists.get(callee)?.push(caller);
    this.findComponents(functions);
  }

  /** Distinct callees, in module order. */
  callees(fn: Fn): readonly Fn[] {
    return this.calleeLists.get(fn) ?? [];
  }

  /** Distinct callers, in module order. */
  callers(fn: Fn): readonly Fn[] {
    return this.callerLists.get(fn) ?? [];
  }

  /** Whether a function can call itself, directly or not. */
  isRecursive(fn: Fn): boolean {
    return this.recursive.has(fn);
  }

  /** The roots and all that they call, directly or not. */
  reachableFrom(roots: readonly Fn[]): Set<Fn> {
    const reached = new Set(roots);
    for (const fn of reached) for (const callee of this.callees(fn)) reached.add(callee);
    return reached;
  }

  /** Kosaraju's algorithm: a postorder along calls, then sweeps against them, each of which finds one component. */
  private findComponents(functions: readonly Fn[]): void {
    const visited = new Map<Fn, number>();
    for (const root of functions) {
      const stack = visited.has(root) ? [] : [root];
      while (stack.length > 0) {
        const fn = stack[stack.length - 1];
        const index = visited.get(fn) ?? 0;
        visited.set(fn, index + 1);
        const callees = this.callees(fn);
        if (index >= callees.length) this.bottomUp.push(stack.pop() as Fn);
        else if (!visited.has(callees[index])) stack.push(callees[index]);
      }
    }
    for (let i = this.bottomUp.length - 1; i >= 0; i--) {
      const component = visited.delete(this.bottomUp[i]) ? [this.bottomUp[i]] : [];
      for (const fn of component)
        for (const caller of this.callers(fn)) if (visited.delete(caller)) component.push(caller);
      for (const fn of component) if (component.length > 1 || this.callees(fn).includes(fn)) this.recursive.add(fn);
    }
  }
}

/** Any edit makes it stale, so ask for it once per pass, not once per function. */
export const callGraphOf = moduleAnalysis("call-graph", (ir) => new CallGraph(ir));
