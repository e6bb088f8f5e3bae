import { dominatorsOf } from "../../analysis/dominators.js";
import { addLocalVariable, Builder } from "../../ir/builder.js";
import { type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isLogicalPointerType, storageOf } from "../../ir/pointers.js";
import { canChange } from "../../legality/memory.js";
import { Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { Derived, OpAccessChain, OpCompositeExtract, OpImageTexelPointer, OpLoad } from "../../spirv/operand-names.js";
import { accessesOf, contentType, plainLocals } from "../memory/accesses.js";
import { copyPropagateArrays } from "../memory/copy-propagate-arrays.js";
import { promoteVariables } from "../memory/promotion.js";
import { functionPass } from "../pass.js";
import { inheritNonUniform, localizeHandles, recomputeBefore, replaceValue } from "../rewrite/values.js";

export const promoteResourceLocals = functionPass(
  {
    name: "promote-resource-locals",
    summary:
      "Removes the local variables that hold images, samplers or buffer pointers, where every path to a load " +
      "gives the same resource. Unlike --ssa-rewrite, it sees through joins and loops.",
  },
  (ir, fn, context) => {
    const texelPointers = loadImagesOfAtomics(ir, fn);
    const readsLocalArray = (inst: Inst): boolean =>
      isAccessChain(ir.op(ir.operand(ir.operand(inst, OpImageTexelPointer.Image), OpLoad.Pointer)));
    if (texelPointers.some(readsLocalArray) && copyPropagateArrays.scope === "function")
      copyPropagateArrays.run(ir, fn, context);
    const locals = plainLocals(ir, fn).filter((variable) => isResource(ir, contentType(ir, variable)));
    if (locals.length + texelPointers.length === 0) return;
    const variables = locals.flatMap((variable) => {
      const accesses = accessesOf(ir, variable);
      return accesses?.chains.length === 0 ? [{ variable, accesses, forcesPhis: true }] : [];
    });
    // With variable pointers, the input may have such phis of its own.
    const given = new Set(resourcePhis(ir, fn));
    promoteVariables(ir, fn, variables);
    const choices = resolvePhis(
      ir,
      fn,
      resourcePhis(ir, fn).filter((phi) => !given.has(phi)),
    );
    for (const phi of choices) demote(ir, fn, phi);
    for (const inst of texelPointers) {
      const image = ir.operand(inst, OpImageTexelPointer.Image);
      inheritNonUniform(ir, image, inst);
      ir.setOperand(inst, OpImageTexelPointer.Image, pointerTo(ir, fn, image, inst));
      if (ir.op(image) === Op.Load && !ir.hasUses(image)) ir.erase(image);
    }
    for (const block of ir.blocks(fn)) localizeHandles(ir, block);
  },
);

/** An atomic takes the pointer to its image. For the moment it takes the value, so that a local one can be traced too. */
function loadImagesOfAtomics(ir: Ir, fn: Fn): Inst[] {
  const texelPointers: Inst[] = [];
  ir.forEachInst(fn, (inst) => {
    const pointer = ir.op(inst) === Op.ImageTexelPointer ? ir.operand(inst, OpImageTexelPointer.Image) : NONE;
    if (storageOf(ir, pointer) !== StorageClass.Function) return;
    const image = Builder.before(ir, inst).load(pointer);
    inheritNonUniform(ir, pointer, image);
    ir.setOperand(inst, OpImageTexelPointer.Image, image);
    texelPointers.push(inst);
  });
  return texelPointers;
}

function isResource(ir: Ir, type: Inst): boolean {
  return ir.types.isHandle(type) || isLogicalPointerType(ir, type);
}

function resourcePhis(ir: Ir, fn: Fn): Inst[] {
  return ir.blocks(fn).flatMap((block) => ir.flow.phis(block).filter((phi) => isResource(ir, ir.typeOf(phi))));
}

/** Replaces each phi that only one resource reaches, and returns the others. */
function resolvePhis(ir: Ir, fn: Fn, phis: readonly Inst[]): Inst[] {
  const sources = findSources(ir, phis);
  const dominators = dominatorsOf(ir, fn);
  for (const phi of phis) {
    const source = sources.get(phi) ?? ir.constants.undef(ir.typeOf(phi));
    if (source === MANY) continue;
    const block = ir.blockOf(phi);
    const steps = fixedSteps(ir, source);
    if (steps) replaceValue(ir, phi, recompute(ir, steps, ir.flow.blockStart(block)));
    else if (ir.blockOf(source) !== block && dominators.isAvailableIn(source, block)) replaceValue(ir, phi, source);
  }
  return phis.filter((phi) => !ir.isErased(phi));
}

/** The descriptor that an image was loaded from or, failing that, a variable that holds it at `user`. */
function pointerTo(ir: Ir, fn: Fn, image: Inst, user: Inst): Inst {
  const path: number[] = [];
  let whole = image;
  for (
    ;
    ir.op(whole) === Op.CompositeExtract || ir.op(whole) === Op.CopyObject;
    whole = ir.operand(whole, Derived.Source)
  )
    path.unshift(...ir.operands(whole, OpCompositeExtract.Indexes));
  const source = ir.op(whole) === Op.Load ? ir.operand(whole, OpLoad.Pointer) : NONE;
  if (source && (!canChange(ir, source) || ir.next(whole) === user))
    return Builder.before(ir, user).accessChain(
      source,
      path.map((index) => ir.constants.uint(index)),
    );
  const variable = addLocalVariable(ir, fn, ir.typeOf(image));
  Builder.before(ir, user).store(variable, image);
  return variable;
}

/** The source of a phi that can take different resources. */
const MANY = NONE;

/** For each phi, the one resource that reaches it, or MANY. One that only undefined values reach has no entry. */
function findSources(ir: Ir, phis: readonly Inst[]): Map<Inst, Inst> {
  const sources = new Map<Inst, Inst>();
  const members = new Set(phis);
  const pending: Inst[] = [];
  const reach = (phi: Inst, source: Inst): void => {
    const known = sources.get(phi);
    if (known === MANY || (known !== undefined && isSameResource(ir, known, source))) return;
    sources.set(phi, known === undefined ? source : MANY);
    pending.push(phi);
  };
  for (const phi of phis) {
    for (let i = 0; i < ir.operandCount(phi); i += 2) {
      const input = ir.operand(phi, i);
      if (!members.has(input) && ir.op(input) !== Op.Undef) reach(phi, input);
    }
  }
  for (const phi of pending) {
    for (const user of ir.uses.users(phi)) if (members.has(user)) reach(user, sources.get(phi) ?? MANY);
  }
  return sources;
}

/** How a resource is reached from a global by constant indices, the global first; undefined if it is not. */
function fixedSteps(ir: Ir, resource: Inst): Inst[] | undefined {
  const steps = [resource];
  for (let step = resource; !ir.isGlobal(step); ) {
    const op = ir.op(step);
    const isFixed = isAccessChain(op)
      ? ir.operands(step, OpAccessChain.Indexes).every((index) => ir.isGlobal(index))
      : op === Op.Load && !canChange(ir, ir.operand(step, OpLoad.Pointer));
    if (!isFixed) return undefined;
    step = ir.operand(step, OpLoad.Pointer);
    steps.unshift(step);
  }
  return steps;
}

function isSameResource(ir: Ir, a: Inst, b: Inst): boolean {
  if (a === b) return true;
  const [first, second] = [a, b].map((resource) =>
    fixedSteps(ir, resource)
      ?.map((step) => (ir.isGlobal(step) ? step : `${ir.op(step)}:${ir.operands(step, OpLoad.MemoryAccess)}`))
      .join(" "),
  );
  return first !== undefined && first === second;
}

function recompute(ir: Ir, steps: readonly Inst[], anchor: Inst): Inst {
  return steps.reduce((base, step) => {
    const copy = recomputeBefore(ir, step, anchor);
    ir.setOperand(copy, Derived.Source, base);
    return copy;
  });
}

/** Puts a choice back into a variable, since a phi may not carry it. */
function demote(ir: Ir, fn: Fn, phi: Inst): void {
  const variable = addLocalVariable(ir, fn, ir.typeOf(phi));
  const load = Builder.after(ir, phi).load(variable);
  for (let i = 0; i < ir.operandCount(phi); i += 2) {
    const value = ir.operand(phi, i);
    if (ir.op(value) !== Op.Undef)
      Builder.before(ir, ir.flow.blockEnd(ir.blockOperand(phi, i + 1))).store(variable, value);
  }
  replaceValue(ir, phi, load);
}
