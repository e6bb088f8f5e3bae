import { addFunction, Builder } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { carryPrecision } from "../../legality/forms.js";
import { renamePredecessor } from "../rewrite/blocks.js";
import { inheritNonUniform, recomputeBefore } from "../rewrite/values.js";
import type { Boundary } from "./boundary.js";
import { packedType, parameterDecorations } from "./parameters.js";
import type { Plan } from "./plan.js";

/** Carries out a plan: the first site's code moves into a new function, and every site calls that. */
export function extract(ir: Ir, plan: Plan): Fn {
  const callee = declare(ir, plan);
  // One site's output can be another's input, so all calls exist before any output is renamed.
  const calls = plan.sites.map((site, index) => emitCall(ir, callee, plan, site, index));
  const entry = ir.append(callee, ir.createBlock());
  const body = fillCallee(ir, callee, entry, plan);
  plan.sites.forEach((site, index) => {
    renameOutputs(ir, site, calls[index]);
  });
  plan.sites.forEach((site, index) => {
    removeFromCaller(ir, site, calls[index].call, index === 0 ? entry : NONE);
  });
  const { blocks } = plan.sites[0].region;
  const builder = Builder.atEnd(ir, blocks.length > 1 ? blocks[blocks.length - 1] : entry);
  const results = plan.outputs.map((place) => body[place]);
  builder.return(results.length > 1 ? builder.construct(ir.typeOf(callee), results) : results[0]);
  return callee;
}

function declare(ir: Ir, { sites, inputs, outputs }: Plan): Fn {
  const results = outputs.map((place) => ir.typeOf(sites[0].body.insts[place]));
  const callee = addFunction(
    ir,
    packedType(ir, results),
    inputs.map((input) => ir.typeOf(input.values[0])),
  );
  ir.parameters(callee).forEach((parameter, index) => {
    for (const kind of parameterDecorations(ir, inputs[index].values)) ir.decorations.add(parameter, kind);
    carryPrecision(ir, parameter, inputs[index].values);
  });
  if (outputs.length === 1)
    carryPrecision(
      ir,
      callee,
      sites.map(({ body }) => body.insts[outputs[0]]),
    );
  return callee;
}

/** A call, and what stands for each value of its region in the code that follows. */
interface Call {
  readonly call: Inst;
  readonly replacements: ReadonlyMap<Inst, Inst>;
}

function emitCall(ir: Ir, callee: Fn, plan: Plan, site: Boundary, index: number): Call {
  const builder = Builder.before(ir, site.region.end);
  const call = builder.call(
    callee,
    plan.inputs.map((input) => input.values[index]),
  );
  ir.debug.setLocation(call, ir.debug.locationOf(site.region.first));
  const replacements = new Map<Inst, Inst>();
  const needed = new Set(site.outputs);
  plan.outputs.forEach((place, member) => {
    if (!needed.has(place)) return;
    const value = site.body.insts[place];
    const result = plan.outputs.length > 1 ? builder.extract(call, [member]) : call;
    inheritNonUniform(ir, value, result);
    carryPrecision(ir, result, [value]);
    replacements.set(value, result);
  });
  for (const value of site.rebuiltOutputs) {
    replacements.set(value, recomputeBefore(ir, value, site.region.end));
  }
  return { call, replacements };
}

/** Rebuilds pointers and handles in the callee, and points the first site's code at them and at the parameters. */
function fillCallee(ir: Ir, callee: Fn, entry: Block, { sites, inputs }: Plan): Inst[] {
  const [{ body, rebuiltInputs }] = sites;
  const code = [...body.insts];
  for (let place = 0; place < rebuiltInputs; place++) {
    code[place] = ir.append(entry, ir.copy(code[place]));
    ir.decorations.copy(body.insts[place], code[place]);
  }
  for (const inst of rebuiltInputs > 0 ? code : []) {
    ir.forEachOperand(inst, (def, index) => {
      if (body.placeOf(def) >= 0) ir.setOperand(inst, index, code[body.placeOf(def)]);
    });
  }
  ir.parameters(callee).forEach((parameter, index) => {
    for (const use of inputs[index].uses) ir.setOperand(code[use.place], use.index, parameter);
  });
  return code;
}

function renameOutputs(ir: Ir, { body }: Boundary, { replacements }: Call): void {
  for (const [value, replacement] of replacements) {
    for (let use = ir.uses.first(value), next = use; use; use = next) {
      next = ir.uses.next(use);
      if (body.placeOf(ir.uses.user(use)) < 0) ir.setUse(use, replacement);
    }
  }
}

/**
 * Moves a region's code behind `calleeEntry`, or erases it for NONE. The caller keeps the entry block, since branches
 * and merge instructions name it, and that block takes over the call and the rest of the exit block.
 */
function removeFromCaller(ir: Ir, { region }: Boundary, call: Inst, calleeEntry: Block): void {
  // A neighbouring site may have merged the block in which the region began, so the instructions say where it is.
  const [entry, exit] = [ir.blockOf(region.first), ir.blockOf(call)];
  const stop = region.first === region.end ? region.first : call;
  for (let inst = region.first, next = inst; inst && inst !== stop; inst = next) {
    next = ir.next(inst);
    if (calleeEntry) ir.append(calleeEntry, inst);
    else ir.erase(inst);
  }
  if (entry === exit) return;
  if (calleeEntry) renamePredecessor(ir, entry, calleeEntry);
  renamePredecessor(ir, exit, entry);
  ir.moveTail(call, entry);
  for (const block of region.blocks.slice(1)) {
    if (calleeEntry) ir.append(ir.functionOf(calleeEntry), block);
    else ir.erase(block);
  }
}
