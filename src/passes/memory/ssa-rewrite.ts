import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { indicesFromRoot, rootPointer } from "../../ir/pointers.js";
import { Op } from "../../spirv/enums.js";
import { OpCopyMemory, OpStore } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { splitCopyMemory } from "../rewrite/split-copy.js";
import { type Accesses, accessesOf, contentType, plainLocals, selectsValuePart } from "./accesses.js";
import { type Promotable, promoteVariables } from "./promotion.js";

/** Each store to a part of a promoted aggregate copies all of it, so large ones are left to scalar replacement. */
const MAX_PARTIAL_STORES = 64;

export const ssaRewrite = functionPass(
  {
    name: "ssa-rewrite",
    summary: "Replaces local variables by SSA values, also when they are reached through constant access chains.",
  },
  (ir, fn) => promoteLocals(ir, fn, () => true),
);

export const eliminateLocalMultiStore = {
  ...ssaRewrite,
  name: "eliminate-local-multi-store",
  summary: "The same as --ssa-rewrite.",
};

export const eliminateLocalSingleStore = functionPass(
  { name: "eliminate-local-single-store", summary: "Like --ssa-rewrite, for variables that are stored at most once." },
  (ir, fn) => promoteLocals(ir, fn, ({ stores }) => stores.length <= 1),
);

/** Promotes those variables that can be, and whose accesses pass a test. */
function promoteLocals(ir: Ir, fn: Fn, wanted: (accesses: Accesses) => boolean): void {
  const chosen: Promotable[] = [];
  const copies: Inst[] = [];
  for (const variable of plainLocals(ir, fn)) {
    if (copies.length > 0) copies.length = 0;
    let accesses = accessesOf(ir, variable, copies);
    if (accesses && copies.length > 0) {
      const stores = [
        ...accesses.stores,
        ...copies.filter((copy) => rootPointer(ir, ir.operand(copy, OpCopyMemory.Target)) === variable),
      ];
      if (!canPromote(ir, variable, { ...accesses, stores }) || !wanted({ ...accesses, stores })) continue;
      for (const copy of copies) if (ir.op(copy) === Op.CopyMemory) splitCopyMemory(ir, copy);
      accesses = accessesOf(ir, variable);
    }
    if (accesses && canPromote(ir, variable, accesses) && wanted(accesses)) chosen.push({ variable, accesses });
  }
  promoteVariables(ir, fn, chosen);
}

function canPromote(ir: Ir, variable: Inst, { chains, stores }: Accesses): boolean {
  for (const chain of chains) if (!selectsValuePart(ir, chain)) return false;
  // A store to a lane that is chosen at run time would become a new copy of every lane, which takes more registers.
  const isVarying = (index: Inst): boolean => ir.constants.index(index) === undefined;
  const choosesLane = (store: Inst): boolean => indicesFromRoot(ir, ir.operand(store, OpStore.Pointer)).some(isVarying);
  if (chains.length > 0 && stores.some(choosesLane)) return false;
  const op = ir.op(contentType(ir, variable));
  if (op !== Op.TypeArray && op !== Op.TypeStruct) return true;
  return stores.filter((store) => ir.operand(store, OpStore.Pointer) !== variable).length <= MAX_PARTIAL_STORES;
}
