import { Builder } from "../../ir/builder.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { rootPointer } from "../../ir/pointers.js";
import { Dim, Op } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpAccessChain, OpLoad, OpSampledImage } from "../../spirv/operand-names.js";
import { badArgument } from "../pass.js";
import { inheritNonUniform, replaceOperand } from "../rewrite/values.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { parseWordPair } from "./arguments.js";
import {
  bindingOf,
  codeUsersOf,
  describeDescriptor,
  descriptorVariables,
  elementOf,
  retireVariables,
  setOf,
  setPointee,
  withElement,
} from "./variables.js";

/** The operands of OpTypeImage that decide whether it can be sampled. */
const [DIM, SAMPLED] = [1, 5];
const STORAGE_IMAGE = 2;

export const convertToSampledImage = wholeModulePass<readonly (readonly number[])[]>(
  {
    name: "convert-to-sampled-image",
    summary:
      "Turns the image at each given binding into a combined image sampler, which also stands in for a sampler " +
      "at the same binding.",
    changesMeaning: true,
    argument: {
      syntax: '"SET:BINDING ..."',
      required: true,
      example: "0:7",
      parse(text = "") {
        const pairs = text.match(/\S+/g) ?? badArgument("SET:BINDING pairs");
        return pairs.map((pair) => parseWordPair(pair, "SET:BINDING pairs, separated by spaces"));
      },
    },
  },
  (ir, context) => {
    const descriptors = descriptorVariables(ir);
    for (const [set, binding] of context.argument) {
      const bound = descriptors.filter(
        (each) => !ir.isErased(each) && setOf(ir, each) === set && bindingOf(ir, each) === binding,
      );
      const holding = (op: Op): Inst[] => bound.filter((each) => ir.op(elementOf(ir, ir.typeOf(each))) === op);
      const [images, samplers] = [holding(Op.TypeImage), holding(Op.TypeSampler)];
      const skip = (variable: Inst, reason: string): void =>
        context.warn("pass/skipped", `${describeDescriptor(ir, variable)} is not converted: ${reason}`);
      if (images.length === 0) for (const sampler of samplers) skip(sampler, "no image shares its binding");
      let converted = false;
      for (const image of images) {
        const accesses = accessTree(ir, image);
        if (!canBeSampled(ir, elementOf(ir, ir.typeOf(image)))) skip(image, "its image type cannot be sampled");
        else if (!accesses) skip(image, "it is used other than by loading one image");
        else {
          convert(ir, accesses, samplers);
          converted = true;
        }
      }
      if (converted) for (const sampler of samplers) removeIfUnused(ir, sampler);
    }
  },
);

function canBeSampled(ir: Ir, image: Inst): boolean {
  const dim: Dim = ir.literal(image, DIM);
  return ir.literal(image, SAMPLED) !== STORAGE_IMAGE && dim !== Dim.Buffer && dim !== Dim.SubpassData;
}

/** A variable with its access chains and loads of one element; undefined if it has any other use. */
function accessTree(ir: Ir, variable: Inst): Inst[] | undefined {
  const tree = [variable];
  for (const node of tree) {
    for (const user of ir.op(node) === Op.Load ? [] : codeUsersOf(ir, node)) {
      const loadsOne = ir.op(user) === Op.Load && elementOf(ir, ir.typeOf(user)) === ir.typeOf(user);
      if (!loadsOne && !isAccessChain(ir.op(user))) return undefined;
      tree.push(user);
    }
  }
  return tree;
}

function convert(ir: Ir, tree: readonly Inst[], samplers: readonly Inst[]): void {
  const imageType = elementOf(ir, ir.typeOf(tree[0]));
  const combinedType = ir.intern(Op.TypeSampledImage, NONE, [imageType]);
  for (const node of tree) {
    if (ir.op(node) !== Op.Load) {
      setPointee(ir, node, withElement(ir, ir.types.pointee(ir.typeOf(node)), combinedType));
      continue;
    }
    ir.setType(node, combinedType);
    const others: Inst[] = [];
    for (const user of codeUsersOf(ir, node)) {
      const isPairing = ir.op(user) === Op.SampledImage && ir.typeOf(user) === combinedType;
      if (isPairing && loadsOwnSampler(ir, ir.operand(user, OpSampledImage.Sampler), node, samplers)) {
        ir.decorations.copy(user, node);
        ir.replace(user, node);
      } else others.push(user);
    }
    if (others.length > 0) giveImageTo(ir, others, node, imageType);
  }
}

/** Whether a value is the sampler at the same binding and array index as a loaded image. */
function loadsOwnSampler(ir: Ir, value: Inst, imageLoad: Inst, samplers: readonly Inst[]): boolean {
  if (ir.op(value) !== Op.Load || !samplers.includes(rootPointer(ir, ir.operand(value, OpLoad.Pointer)))) return false;
  const indices = (load: Inst): string => {
    const path: Inst[] = [];
    for (let at = ir.operand(load, OpLoad.Pointer); isAccessChain(ir.op(at)); at = ir.operand(at, OpAccessChain.Base)) {
      path.unshift(...ir.operands(at, OpAccessChain.Indexes));
    }
    return path.join();
  };
  return indices(value) === indices(imageLoad);
}

function giveImageTo(ir: Ir, users: readonly Inst[], load: Inst, imageType: Inst): void {
  const image = Builder.after(ir, load).emit(Op.Image, imageType, [load]);
  inheritNonUniform(ir, load, image);
  for (const user of users) replaceOperand(ir, user, load, image);
}

function removeIfUnused(ir: Ir, sampler: Inst): void {
  for (const node of accessTree(ir, sampler)?.slice(1).reverse() ?? []) if (!ir.hasUses(node)) ir.erase(node);
  if (codeUsersOf(ir, sampler).length === 0) retireVariables(ir, new Map([[sampler, []]]));
}
