import { Builder } from "../../src/ir/builder.js";
import { storageOf } from "../../src/ir/pointers.js";
import { functionPass } from "../../src/passes/pass.js";
import { Op, StorageClass } from "../../src/spirv/enums.js";

const pass = (name, run) => functionPass({ name, summary: "" }, run);
const everyInst = (name, op, run) =>
  pass(name, (ir, fn) => ir.forEachInst(fn, (inst) => ir.op(inst) === op && run(ir, inst)));
const bodyOf = (ir, block) => ir.children(block).slice(0, -1);

/** Moves the arms of a selection above its branch, as far as their first store. */
function speculate(ir, merge) {
  const header = ir.blockOf(merge);
  for (const arm of ir.flow.targets(header).filter((each) => each !== ir.flow.mergeBlock(header))) {
    for (const inst of bodyOf(ir, arm)) {
      if (ir.op(inst) === Op.Store) break;
      ir.insertBefore(merge, inst);
    }
  }
}

/** Passes whose output is valid and gives the same values in one invocation's eyes, but goes wrong on a driver. */
export const RECKLESS_PASSES = [
  everyInst("fuse-break-blocks", Op.LoopMerge, (ir, merge) => {
    const after = ir.flow.mergeBlock(ir.blockOf(merge));
    const [leaving] = ir.uses.users(after).filter((user) => ir.op(user) === Op.Branch);
    const start = ir.first(after);
    for (const inst of bodyOf(ir, ir.blockOf(leaving))) ir.insertBefore(start, inst);
  }),
  everyInst("hoist-arms", Op.SelectionMerge, speculate),
  everyInst("select-for-phi", Op.Phi, (ir, phi) => {
    const [whenTrue, , whenFalse, header] = ir.operands(phi);
    speculate(ir, ir.mergeInst(header));
    ir.rewrite(phi, Op.Select, [ir.operand(ir.terminator(header), 0), whenTrue, whenFalse]);
  }),
  everyInst("load-whole-blocks", Op.Load, (ir, load) => {
    const chain = ir.operand(load, 0);
    if (storageOf(ir, chain) !== StorageClass.Uniform || ir.op(chain) !== Op.AccessChain) return;
    const [block, ...indices] = ir.operands(chain);
    const whole = Builder.before(ir, ir.flow.blockStart(ir.entryBlock(ir.functionOf(load)))).load(block);
    ir.rewrite(load, Op.CompositeExtract, [whole, ...indices.map((index) => ir.constants.index(index))]);
  }),
  everyInst("forward-array-copies", Op.CopyLogical, (ir, copy) => {
    const [source, store] = [ir.operand(ir.operand(copy, 0), 0), ir.uses.soleUser(copy)];
    for (const chain of ir.uses.users(ir.operand(store, 0)).filter((user) => user !== store)) {
      ir.replace(chain, Builder.before(ir, chain).accessChain(source, ir.operands(chain, 1)));
    }
  }),
  everyInst("fold-nan-tests", Op.FUnordNotEqual, (ir, test) => ir.replace(test, ir.constants.bool(false))),
  everyInst("swap-negated-differences", Op.FNegate, (ir, negation) => {
    ir.rewrite(negation, Op.FSub, ir.operands(ir.operand(negation, 0)).reverse());
  }),
  everyInst("fold-products-with-zero", Op.FMul, (ir, product) => {
    if (ir.constants.bits(ir.operand(product, 1)) === 0n) ir.replace(product, ir.operand(product, 1));
  }),
  everyInst("splat-first-lanes", Op.Store, (ir, store) => {
    const [chain, value] = ir.operands(store);
    if (ir.op(chain) !== Op.AccessChain || ir.constants.index(ir.operand(chain, 1)) !== 0) return;
    const [vector, builder] = [ir.operand(chain, 0), Builder.before(ir, store)];
    const type = ir.types.pointee(ir.typeOf(vector));
    builder.store(vector, builder.construct(type, new Array(ir.types.lanes(type)).fill(value)));
  }),
];
