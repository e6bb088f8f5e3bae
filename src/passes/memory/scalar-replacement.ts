import { addLocalVariable, Builder } from "../../ir/builder.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { MAX_CONSTITUENTS } from "../../spirv/limits.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpAccessChain, OpCompositeExtract, OpStore } from "../../spirv/operand-names.js";
import { declarationsOf, declarePart, recordValue } from "../debug/variables.js";
import { countArgument, functionPass } from "../pass.js";
import { inheritNonUniform, replaceValue } from "../rewrite/values.js";
import { contentType, inheritPrecision, initializerOf, isPlainAccess, markAliasing, plainLocals } from "./accesses.js";

/** Copying an aggregate part by part may add this many accesses, plus a few for each that is there. */
const COPY_ALLOWANCE = 512;
/** Nested types can double at each level, so a variable that is only copied whole is split only if it has few parts. */
const MAX_NESTED_PARTS = 2048;

export const scalarReplacement = functionPass(
  {
    name: "scalar-replacement",
    summary:
      "Splits local structs and arrays that are indexed only by constants into a variable per part. " +
      "N is the most parts to split into: 100 by default, and 0 for no limit.",
    argument: countArgument("N", 100, 100),
  },
  (ir, fn, { argument: limit }) => {
    const pending = plainLocals(ir, fn);
    for (const variable of pending) {
      const type = contentType(ir, variable);
      const count = ir.op(type) === Op.TypeStruct || ir.op(type) === Op.TypeArray ? ir.types.partCount(type) : 0;
      if (count === 0 || (limit > 0 && count > limit) || !isWorthSplitting(ir, variable, count)) continue;
      for (const part of new Split(ir, fn, variable).run()) pending.push(part);
    }
  },
);

function isWorthSplitting(ir: Ir, variable: Inst, count: number): boolean {
  const initializer = initializerOf(ir, variable);
  if (initializer && !ir.constants.isKnown(initializer)) return false;
  let [chains, copies] = [0, 0];
  for (let use = ir.uses.first(variable); use; use = ir.uses.next(use)) {
    const user = ir.uses.user(use);
    if (isPlainAccess(ir, user, variable)) copies++;
    else if (!isAccessChain(ir.op(user)) || ir.operandCount(user) < 2 || canStepOut(ir, user)) return false;
    else if ((ir.constants.index(ir.operand(user, OpAccessChain.Indexes)) ?? count) < count) chains++;
    else return false;
  }
  if (chains === 0 && (copies === 0 || !hasFewNestedParts(ir, contentType(ir, variable)))) return false;
  if (copies > 0 && count > MAX_CONSTITUENTS) return false;
  return copies * count <= COPY_ALLOWANCE + 8 * (chains + copies);
}

function hasFewNestedParts(ir: Ir, type: Inst): boolean {
  const parts = [type];
  for (const part of parts) {
    const count = ir.op(part) === Op.TypeStruct || ir.op(part) === Op.TypeArray ? ir.types.partCount(part) : 0;
    // An array too long to split stays one part.
    if (count > COPY_ALLOWANCE) continue;
    for (let index = 0; index < count; index++) parts.push(ir.types.partType(part, index));
    if (parts.length > MAX_NESTED_PARTS) return false;
  }
  return true;
}

/** With physical addressing, a pointer to one part that is used for more than access can reach its neighbours. */
function canStepOut(ir: Ir, chain: Inst): boolean {
  if (ir.features.isStructured) return false;
  const pointers = [chain];
  for (const pointer of pointers) {
    for (const user of ir.uses.users(pointer)) {
      if (isAccessChain(ir.op(user))) pointers.push(user);
      else if (!isPlainAccess(ir, user, pointer)) return true;
    }
  }
  return false;
}

/** Splits one variable by one level. A part gets a variable only if something reads it. */
class Split {
  private readonly type: Inst;
  private readonly parts = new Map<number, Inst>();
  private readonly relaxedMembers = new Set<number>();

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    private readonly variable: Inst,
  ) {
    this.type = contentType(ir, variable);
    if (!ir.decorations.mayExist(Decoration.RelaxedPrecision)) return;
    for (const { member, decoration } of ir.decorations.ofMembers(this.type)) {
      if (ir.decorations.kindOf(decoration) === Decoration.RelaxedPrecision) this.relaxedMembers.add(member);
    }
  }

  run(): Iterable<Inst> {
    const { ir, variable } = this;
    const users = ir.uses.users(variable).reverse();
    for (const user of users) {
      if (ir.op(user) === Op.Load) this.splitLoad(user);
      else if (ir.op(user) !== Op.Store) this.shortenChain(user);
    }
    const stores = users.filter((user) => ir.op(user) === Op.Store);
    for (const declaration of declarationsOf(ir, variable)) {
      for (const [index, part] of this.parts) declarePart(ir, declaration, part, index);
      if (this.parts.size === 0)
        for (const store of stores) recordValue(ir, declaration, ir.operand(store, OpStore.Object), store);
    }
    for (const store of stores) this.splitStore(store);
    ir.erase(variable);
    return this.parts.values();
  }

  private part(index: number): Inst {
    const { ir, variable } = this;
    let part = this.parts.get(index);
    if (part) return part;
    const initializer = initializerOf(ir, variable);
    const type = ir.types.partType(this.type, index);
    part = addLocalVariable(ir, this.fn, type, initializer && ir.constants.part(initializer, index));
    this.parts.set(index, part);
    inheritPrecision(ir, variable, part);
    if (this.relaxedMembers.has(index)) ir.decorations.add(part, Decoration.RelaxedPrecision);
    markAliasing(ir, part, ir.decorations.has(variable, Decoration.RestrictPointer));
    return part;
  }

  private shortenChain(chain: Inst): void {
    const { ir } = this;
    const part = this.part(ir.constants.index(ir.operand(chain, OpAccessChain.Indexes)) as number);
    if (ir.operandCount(chain) > 2) ir.setOperands(chain, [part, ...ir.operands(chain, OpAccessChain.Indexes + 1)]);
    else if (ir.typeOf(chain) === ir.typeOf(part)) ir.replace(chain, part);
    // A pointer type can be declared twice, and a call needs the very one that it had.
    else if (ir.uses.users(chain).some((user) => ir.op(user) === Op.FunctionCall)) this.retypeAndReplace(chain, part);
    else ir.replace(chain, part);
  }

  private retypeAndReplace(chain: Inst, part: Inst): void {
    this.ir.setType(part, this.ir.typeOf(chain));
    this.ir.replace(chain, part);
  }

  private splitLoad(load: Inst): void {
    const { ir } = this;
    const builder = Builder.before(ir, load);
    const values = new Map<number, Inst>();
    const loadPart = (index: number): Inst => {
      const value = values.get(index) ?? builder.load(this.part(index));
      values.set(index, value);
      inheritNonUniform(ir, load, value);
      return value;
    };
    for (const user of ir.uses.users(load)) {
      if (ir.op(user) !== Op.CompositeExtract) continue;
      const value = loadPart(ir.literal(user, OpCompositeExtract.Indexes));
      if (ir.operandCount(user) > 2)
        ir.setOperands(user, [value, ...ir.operands(user, OpCompositeExtract.Indexes + 1)]);
      else replaceValue(ir, user, value);
    }
    const parts = ir.hasUses(load) ? Array.from({ length: ir.types.partCount(this.type) }, (_, i) => loadPart(i)) : [];
    if (parts.length > 0) ir.rewrite(load, Op.CompositeConstruct, parts);
    else ir.erase(load);
  }

  private splitStore(store: Inst): void {
    const { ir } = this;
    const builder = Builder.before(ir, store);
    const value = ir.operand(store, OpStore.Object);
    for (const [index, part] of this.parts) {
      const known = ir.op(value) === Op.CompositeConstruct ? ir.operand(value, index) : ir.constants.part(value, index);
      builder.store(part, known || builder.extract(value, [index]));
    }
    ir.erase(store);
  }
}
