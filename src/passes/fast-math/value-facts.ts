import { cfgOf } from "../../analysis/cfg.js";
import { testsSpecialValues } from "../../eval/float-modes.js";
import { glslOf } from "../../ir/glsl.js";
import { type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap, borrowSet, type InstMap, type InstSet } from "../../ir/tables.js";
import { Glsl, Op } from "../../spirv/enums.js";
import { OpCompositeExtract, OpSelect, OpVectorShuffle } from "../../spirv/operand-names.js";
import { ALL_LANES } from "./price.js";

/** For each vector in a function, a mask of the lanes that are read. It is 0 for a vector that is newer. */
export function lanesReadOf(ir: Ir, fn: Fn): InstMap<number> {
  const read = borrowMap<number>();
  const readBy = (user: Inst, index: number): number => {
    const op = ir.op(user);
    if (op === Op.CompositeExtract) return 1 << ir.literal(user, OpCompositeExtract.Indexes);
    const own = read.get(user) || ALL_LANES;
    if (op !== Op.VectorShuffle)
      return (op >= Op.FNegate && op <= Op.VectorTimesScalar) || isLanewiseCall(ir, user) ? own : ALL_LANES;
    const first =
      index === OpVectorShuffle.Vector1 ? 0 : ir.types.lanes(ir.typeOf(ir.operand(user, OpVectorShuffle.Vector1)));
    const sources = ir.operands(user, OpVectorShuffle.Components);
    return sources.reduce(
      (mask: number, source, lane) => (own & (1 << lane) && source >= first ? mask | (1 << (source - first)) : mask),
      0,
    );
  };
  for (const block of cfgOf(ir, fn).order.toReversed()) {
    for (let inst = ir.last(block); inst; inst = ir.prev(inst)) {
      for (let use = ir.types.isVector(ir.typeOf(inst)) ? ir.uses.first(inst) : NONE; use; use = ir.uses.next(use)) {
        read.set(inst, read.get(inst) | readBy(ir.uses.user(use), ir.uses.index(use)));
      }
    }
  }
  return read;
}

function isLanewiseCall(ir: Ir, inst: Inst): boolean {
  const instruction = glslOf(ir, inst) ?? Glsl.Length;
  return instruction <= Glsl.InverseSqrt || (instruction >= Glsl.FMin && instruction <= Glsl.Fma);
}

/**
 * The values that go into a step, such as `floor` or `==`, among those that `counts` accepts. There the last place can
 * choose another texel, and `fract(sin(x) * 43758.5)` makes it another random number.
 */
export function brittleValuesOf(ir: Ir, fn: Fn, counts: (step: Inst) => boolean): InstSet {
  const brittle = borrowSet();
  const pending: Inst[] = [];
  const addOperands = (inst: Inst): void =>
    ir.forEachOperand(inst, (def) => {
      if (ir.blockOf(def) && ir.op(def) !== Op.Load && !isLookup(ir, def) && brittle.add(def)) pending.push(def);
    });
  ir.forEachInst(fn, (inst) => {
    if (isStep(ir, inst) && counts(inst)) addOperands(inst);
  });
  for (const inst of pending) addOperands(inst);
  addMaskedProducts(ir, fn, brittle);
  return brittle;
}

/** Drivers make a selection of a product with a value that is 0 or 1, and shaders count on that to mask a NaN. */
function addMaskedProducts(ir: Ir, fn: Fn, products: InstSet): void {
  const masks = borrowSet();
  const isKnown = (value: Inst): boolean => ir.constants.isKnown(value);
  const isMask = (value: Inst): boolean => masks.has(value);
  ir.forEachInst(fn, (inst) => {
    const op = ir.op(inst);
    if (op === Op.FMul || op === Op.VectorTimesScalar) {
      if (ir.operands(inst).some(isMask)) products.add(inst);
      if (ir.operands(inst).every(isMask)) masks.add(inst);
    } else if (op === Op.Select ? ir.operands(inst, OpSelect.Object1).every(isKnown) : glslOf(ir, inst) === Glsl.Step)
      masks.add(inst);
    else if (
      op >= Op.VectorShuffle &&
      op <= Op.CompositeExtract &&
      isMask(ir.operand(inst, OpCompositeExtract.Composite))
    )
      masks.add(inst);
  });
}

function isLookup(ir: Ir, inst: Inst): boolean {
  return ir.op(inst) >= Op.SampledImage && ir.op(inst) <= Op.ImageQuerySamples;
}

const CORE_STEPS = [Op.FMod, Op.FRem, Op.ConvertFToS, Op.ConvertFToU];
const GLSL_STEPS = [
  Glsl.Round,
  Glsl.RoundEven,
  Glsl.Trunc,
  Glsl.Floor,
  Glsl.Ceil,
  Glsl.Fract,
  Glsl.Modf,
  Glsl.ModfStruct,
];

function isStep(ir: Ir, inst: Inst): boolean {
  const [op, instruction] = [ir.op(inst), glslOf(ir, inst)];
  if (instruction !== undefined) return GLSL_STEPS.includes(instruction);
  return CORE_STEPS.includes(op) || (op >= Op.FOrdEqual && op <= Op.FUnordNotEqual) || testsSpecialValues(ir, inst);
}
