import { Builder } from "../../ir/builder.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { rootPointer } from "../../ir/pointers.js";
import { Dim, Op } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpAccessChain, OpLoad, OpSampledImage, OpTypeImage } from "../../spirv/operand-names.js";
import { badArgument } from "../pass.js";
import { refuse } from "../refusal.js";
import { replaceOperand } from "../rewrite/values.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { parseWordPair } from "./arguments.js";
import { exposeAccesses } from "./expose.js";
import {
  bindingOf,
  codeUsersOf,
  describeDescriptor,
  descriptorVariables,
  elementOf,
  heldType,
  inheritQualifiers,
  retireVariables,
  setOf,
  setPointee,
  withElement,
} from "./variables.js";

const STORAGE_IMAGE = 2;

export const convertToSampledImage = wholeModulePass<readonly (readonly number[])[]>(
  {
    name: "convert-to-sampled-image",
    summary:
      "Turns the image at each given binding into a combined image sampler, which also stands in for a sampler " +
      "at the same binding.",
    guarantees: true,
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
      const kindOf = (variable: Inst): Op => ir.op(elementOf(ir, heldType(ir, variable)));
      const [images, samplers, combined] = [Op.TypeImage, Op.TypeSampler, Op.TypeSampledImage].map((op) =>
        bound.filter((each) => kindOf(each) === op),
      );
      if (bound.length > 0 && images.length + combined.length === 0)
        refuse(ir, `${describeDescriptor(ir, bound[0])} cannot be converted: no image has that binding`, bound[0]);
      for (const image of images) {
        if (!canBeSampled(ir, elementOf(ir, heldType(ir, image))))
          refuse(ir, `${describeDescriptor(ir, image)} cannot be converted: its image type cannot be sampled`, image);
        exposeAccesses(ir, image, () => true);
        const tree = accessTree(ir, image);
        const other = tree.find((inst) => !reachesOneElement(ir, inst));
        if (other)
          refuse(
            ir,
            `${describeDescriptor(ir, image)} is used other than by loading one image through a typed pointer`,
            other,
          );
        convert(ir, tree, samplers);
      }
      if (images.length > 0) for (const sampler of samplers) removeIfUnused(ir, sampler);
    }
  },
);

function canBeSampled(ir: Ir, image: Inst): boolean {
  const dim: Dim = ir.literal(image, OpTypeImage.Dim);
  return ir.literal(image, OpTypeImage.Sampled) !== STORAGE_IMAGE && dim !== Dim.Buffer && dim !== Dim.SubpassData;
}

/** A variable and its users, through any access chains. */
function accessTree(ir: Ir, variable: Inst): Inst[] {
  const tree = [variable];
  for (const node of tree) {
    if (node === variable || isAccessChain(ir.op(node))) for (const user of codeUsersOf(ir, node)) tree.push(user);
  }
  return tree;
}

function reachesOneElement(ir: Ir, inst: Inst): boolean {
  const op = ir.op(inst);
  return op === Op.Load ? elementOf(ir, ir.typeOf(inst)) === ir.typeOf(inst) : op === Op.Variable || isAccessChain(op);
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
  inheritQualifiers(ir, load, image);
  for (const user of users) replaceOperand(ir, user, load, image);
}

function removeIfUnused(ir: Ir, sampler: Inst): void {
  for (const node of accessTree(ir, sampler).slice(1).reverse())
    if (reachesOneElement(ir, node) && !ir.hasUses(node)) ir.erase(node);
  if (codeUsersOf(ir, sampler).length === 0) retireVariables(ir, new Map([[sampler, []]]));
}
