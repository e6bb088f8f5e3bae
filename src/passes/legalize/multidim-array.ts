import { Builder } from "../../ir/builder.js";
import { type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain, isVariable } from "../../spirv/opcodes.js";
import { OpAccessChain, OpTypeArray, OpVariable } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { refuse, refuseUnknownWords } from "../refusal.js";
import { exposeAccesses } from "../resources/expose.js";
import {
  codeUsersOf,
  describeDescriptor,
  eraseWithUnusedTypes,
  heldType,
  isArrayType,
  pointsToArray,
  setPointee,
} from "../resources/variables.js";
import { inheritNonUniform } from "../rewrite/values.js";

const RESOURCE_STORAGE = [StorageClass.UniformConstant, StorageClass.Uniform, StorageClass.StorageBuffer];

export const legalizeMultidimArray = modulePass(
  {
    name: "legalize-multidim-array",
    summary: "Flattens each array of arrays of resources into one dimension, in row-major order, as Vulkan requires.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => {
    for (const variable of ir.children(Section.Globals)) {
      if (!isVariable(ir.op(variable)) || !RESOURCE_STORAGE.includes(ir.literal(variable, OpVariable.StorageClass)))
        continue;
      const arrays: Inst[] = [];
      let element = heldType(ir, variable);
      for (; isArrayType(ir, element); element = ir.operand(element, OpTypeArray.ElementType)) arrays.push(element);
      if (arrays.length < 2 || !isResource(ir, element)) continue;
      refuseUnknownWords(ir);
      exposeAccesses(ir, variable, (pointer) => pointsToArray(ir, pointer));
      flatten(ir, variable, arrays, element);
    }
  },
);

function isResource(ir: Ir, type: Inst): boolean {
  if (ir.op(type) !== Op.TypeStruct) return !ir.types.isScalar(type) && ir.types.partCount(type) === 0;
  return ir.decorations.has(type, Decoration.Block) || ir.decorations.has(type, Decoration.BufferBlock);
}

function flatten(ir: Ir, variable: Inst, arrays: readonly Inst[], element: Inst): void {
  const keep = (reason: string, place: Inst): never =>
    refuse(ir, `${describeDescriptor(ir, variable)} cannot be flattened: ${reason}`, place);
  if (ir.op(variable) !== Op.Variable) keep("its pointer is untyped", variable);
  const lengths = arrays.map((array) => ir.types.partCount(array));
  const isUnbounded = ir.op(arrays[0]) === Op.TypeRuntimeArray;
  const total = lengths.slice(isUnbounded ? 1 : 0).reduce((product, length) => product * length);
  if (total === 0) keep("a length is not a constant", variable);
  if (total > 0x7fffffff) keep("it has too many elements", variable);

  // The indices that lead from the variable to each pointer, as far as the first that reaches a resource.
  const paths = new Map<Inst, Inst[]>([[variable, []]]);
  for (const [pointer, path] of paths) {
    for (const user of path.length < arrays.length ? codeUsersOf(ir, pointer) : []) {
      if (!isAccessChain(ir.op(user))) keep("a whole row of it is used", user);
      inheritNonUniform(ir, pointer, user);
      paths.set(user, [...path, ...ir.operands(user, OpAccessChain.Indexes)]);
    }
  }
  paths.delete(variable);
  for (const [chain, path] of paths) {
    if (path.length < arrays.length) continue;
    const index = flatIndex(Builder.before(ir, chain), path.slice(0, arrays.length), lengths);
    ir.setOperands(chain, [variable, index, ...path.slice(arrays.length)]);
  }
  for (const [chain, path] of paths) if (path.length < arrays.length) eraseWithUnusedTypes(ir, chain);
  setPointee(
    ir,
    variable,
    isUnbounded ? ir.intern(Op.TypeRuntimeArray, NONE, [element]) : ir.types.array(element, total),
  );
}

function flatIndex(build: Builder, indices: readonly Inst[], lengths: readonly number[]): Inst {
  const { ir } = build;
  const { constants, types } = ir;
  const uint = types.int(32, false);
  const compute = (op: Op.IAdd | Op.IMul, a: Inst, b: Inst): Inst => {
    const [x, y] = [constants.index(a), constants.index(b)];
    if (x !== undefined && y !== undefined) return constants.uint(op === Op.IAdd ? x + y : Math.imul(x, y));
    return build.emit(op, uint, [a, b]);
  };
  const index = indices
    .map((each) => (types.width(ir.typeOf(each)) === 32 ? each : build.emit(Op.UConvert, uint, [each])))
    .reduce((sum, each, level) => compute(Op.IAdd, compute(Op.IMul, sum, constants.uint(lengths[level])), each));
  for (const each of indices) inheritNonUniform(ir, each, index);
  return index;
}
