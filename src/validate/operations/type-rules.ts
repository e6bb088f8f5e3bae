import { type Inst, NONE } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Op, type StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { OpTypeArray, OpTypeMatrix, OpTypePointer, OpVariable } from "../../spirv/operand-names.js";
import { storageList } from "../environment/run.js";
import {
  componentOf,
  componentWidth,
  hasShape,
  haveSameDimensions,
  laneCount,
  mayEqual,
  Shape,
} from "../types/shapes.js";

/** The types of an instruction's result and operands, as a type rule sees them. */
export interface Site {
  readonly ir: ReadonlyIr;
  readonly inst: Inst;
  readonly result: Inst;
  /** The type of the instruction's own nth operand. */
  operandType(index: number): Inst;
}

/** Most rules never fail, so a text that takes work is a function. */
type Text = string | (() => string);

/** A demand on one type, and rarely on the value that has it. */
export class TypeRule {
  constructor(
    private readonly wording: Text,
    readonly accepts: (type: Inst, site: Site, value: Inst) => boolean,
    /** Other rules that must hold first. */
    readonly after: TypeRule | undefined,
  ) {}

  /** Completes "must be". */
  get text(): string {
    return typeof this.wording === "string" ? this.wording : this.wording();
  }

  /** The text, after those of the rules that must hold first. */
  get fullText(): string {
    return this.after ? `${this.after.fullText}, ${this.text}` : this.text;
  }
}

/** Where a rule looks for the type to compare with: an operand's index, or the result. */
export const RESULT = -1;

function typeAt(site: Site, place: number): Inst {
  return place === RESULT ? site.result : site.operandType(place);
}

function placeText(place: number): string {
  return place === RESULT ? "the result" : `the ${["first", "second", "third"][place]} operand`;
}

/** The first rule that a type breaks. `constant` and `variableIn` need the value too. */
export function brokenRule(rule: TypeRule, type: Inst, site: Site, value: Inst = NONE): TypeRule | undefined {
  const earlier = rule.after && brokenRule(rule.after, type, site, value);
  return earlier ?? (rule.accepts(type, site, value) ? undefined : rule);
}

export function typeRule(text: Text, accepts: TypeRule["accepts"], after?: TypeRule): TypeRule {
  return new TypeRule(text, accepts, after);
}

export function all(first: TypeRule, ...others: TypeRule[]): TypeRule {
  return others.reduce(
    (after, rule) => typeRule(() => rule.text, rule.accepts, rule.after ? all(after, rule.after) : after),
    first,
  );
}

export function either(a: TypeRule, b: TypeRule, text: Text = () => `${a.fullText}, or ${b.fullText}`): TypeRule {
  return typeRule(text, (type, site, value) => !brokenRule(a, type, site, value) || !brokenRule(b, type, site, value));
}

const COMPONENT_TEXTS: readonly (readonly [number, string])[] = [
  [Shape.Int | Shape.Float | Shape.Bool, "a numeric or Boolean"],
  [Shape.Int | Shape.Float, "a numeric"],
  [Shape.Int | Shape.Bool, "an integer or Boolean"],
  [Shape.Int, "an integer"],
  [Shape.Unsigned, "an unsigned integer"],
  [Shape.Float | Shape.BFloat16, "a floating-point"],
  [Shape.Float, "an IEEE floating-point"],
  [Shape.Bool, "a Boolean"],
];
const ARRANGEMENT_TEXTS: readonly (readonly [number, string])[] = [
  [Shape.Scalar, "scalar"],
  [Shape.Vector, "vector"],
  [Shape.Matrix, "matrix"],
];

function shapeText(mask: number): string {
  const component = COMPONENT_TEXTS.find(([bits]) => (mask & bits) === bits)?.[1];
  const arrangements = ARRANGEMENT_TEXTS.filter(([bit]) => mask & bit).map(([, text]) => text);
  return `${component} ${arrangements.join(" or ")}`;
}

export function shaped(mask: number): TypeRule {
  return typeRule(
    () => shapeText(mask),
    (type, { ir }) => hasShape(ir, type, mask),
  );
}

/** A scalar for a count of 1, and otherwise a vector. With no `widths`, any will do. */
export function vector(component: number, count: number, ...widths: number[]): TypeRule {
  const mask = component | (count === 1 ? Shape.Scalar : Shape.Vector);
  const text = (): string => {
    const bits = widths.length > 0 ? `${widths.join("- or ")}-bit ` : "";
    if (count > 1) return `${shapeText(mask)} of ${count} ${bits}components`;
    return bits ? `${shapeText(mask)} of ${widths.join(" or ")} bits` : shapeText(mask);
  };
  return typeRule(
    text,
    (type, { ir }) =>
      hasShape(ir, type, mask) &&
      count === laneCount(ir, type) &&
      (widths.length === 0 || widths.includes(componentWidth(ir, type))),
  );
}

export function scalar(component: number, ...widths: number[]): TypeRule {
  return vector(component, 1, ...widths);
}

export function declaredBy(text: string, ...ops: Op[]): TypeRule {
  return typeRule(text, (type, { ir }) => ops.includes(ir.op(type)));
}

export function ofType(op: Op): TypeRule {
  return typeRule(
    () => `an ${opName(op)}`,
    (type, { ir }) => ir.op(type) === op,
  );
}

export function matrixOf(column: TypeRule, count: number): TypeRule {
  return typeRule(
    () => `a matrix of ${count} columns, each ${column.fullText}`,
    (type, site) =>
      site.ir.op(type) === Op.TypeMatrix &&
      site.ir.literal(type, OpTypeMatrix.ColumnCount) === count &&
      !brokenRule(column, site.ir.operand(type, OpTypeMatrix.ColumnType), site),
  );
}

export function arrayOf(element: TypeRule, length?: number): TypeRule {
  return typeRule(
    () => `an array${length ? ` of ${length}` : ""} whose element is ${element.fullText}`,
    (type, site) =>
      site.ir.op(type) === Op.TypeArray &&
      !brokenRule(element, site.ir.operand(type, OpTypeArray.ElementType), site) &&
      mayEqual(site.ir.types.partCount(type) || undefined, length),
  );
}

export function width(...widths: number[]): TypeRule {
  return typeRule(
    () => `${widths.join(" or ")} bits wide`,
    (type, { ir }) => widths.includes(componentWidth(ir, type)),
  );
}

/** 32 bits, or 16 where SPV_AMD_gpu_shader_half_float extends an instruction. */
export function singleOrAmdHalf(): TypeRule {
  return typeRule("32 bits wide", (type, { ir }) => {
    const bits = componentWidth(ir, type);
    return bits === 32 || (bits === 16 && ir.features.hasExtension("SPV_AMD_gpu_shader_half_float"));
  });
}

export function lanes(...counts: number[]): TypeRule {
  return typeRule(
    () => `of ${counts.join(" or ")} components`,
    (type, { ir }) => counts.includes(laneCount(ir, type) ?? 0),
  );
}

export function sameType(place: number): TypeRule {
  return typeRule(
    () => `of the same type as ${placeText(place)}`,
    (type, site) => type === typeAt(site, place),
  );
}

export function sameDimensions(place: number): TypeRule {
  return typeRule(
    () => `of as many components as ${placeText(place)}`,
    (type, site) => haveSameDimensions(site.ir, type, typeAt(site, place)),
  );
}

export function sameWidth(place: number): TypeRule {
  return typeRule(
    () => `of the same bit width as ${placeText(place)}`,
    (type, site) => componentWidth(site.ir, type) === componentWidth(site.ir, typeAt(site, place)),
  );
}

export function sameComponent(place: number): TypeRule {
  return typeRule(
    () => `of the same component type as ${placeText(place)}`,
    (type, site) => componentOf(site.ir, type) === componentOf(site.ir, typeAt(site, place)),
  );
}

export function componentOfType(place: number): TypeRule {
  return typeRule(
    () => `of the component type of ${placeText(place)}`,
    (type, site) => type === componentOf(site.ir, typeAt(site, place)),
  );
}

export function samePointee(place: number): TypeRule {
  return typeRule(
    () => `a pointer to what ${placeText(place)} points to`,
    (type, site) => site.ir.types.pointee(type) === site.ir.types.pointee(typeAt(site, place)),
  );
}

/** Like another type in all but signedness. */
export function sameInts(place: number, mask: number = Shape.Int | Shape.ScalarOrVector): TypeRule {
  return all(shaped(mask), sameDimensions(place), sameWidth(place));
}

/** An untyped pointer may point to anything. */
export function pointerTo(pointee: TypeRule, text?: string): TypeRule {
  return typeRule(
    () => `a pointer to ${text ?? pointee.fullText}`,
    (type, site) => {
      const target = site.ir.types.pointee(type);
      return target ? !brokenRule(pointee, target, site) : site.ir.types.isPointer(type);
    },
  );
}

export function typedPointerTo(pointee: TypeRule): TypeRule {
  return typeRule(
    () => `a pointer to ${pointee.fullText}`,
    (type, site) => !brokenRule(pointee, site.ir.types.pointee(type), site),
  );
}

export function pointerInto(...classes: StorageClass[]): TypeRule {
  return typeRule(
    () => `a pointer into ${storageList(classes)}`,
    (type, { ir }) => ir.types.isPointer(type) && classes.includes(ir.literal(type, OpTypePointer.StorageClass)),
  );
}

export function variableIn(...classes: StorageClass[]): TypeRule {
  return typeRule(
    () => `a variable in ${storageList(classes)}`,
    (_, { ir }, value) => ir.op(value) === Op.Variable && classes.includes(ir.literal(value, OpVariable.StorageClass)),
  );
}

export function constant(rule: TypeRule): TypeRule {
  return typeRule("a constant", (_, { ir }, value) => ir.constants.isAny(value), rule);
}

export const BOOL = shaped(Shape.Bool | Shape.Scalar);
export const INT = shaped(Shape.Int | Shape.Scalar);
export const UINT = shaped(Shape.Unsigned | Shape.Scalar);
export const FLOAT = shaped(Shape.Float | Shape.Scalar);
export const NUMBER = shaped(Shape.Number | Shape.Scalar);
export const INT32 = scalar(Shape.Int, 32);
export const UINT32 = scalar(Shape.Unsigned, 32);
export const FLOAT32 = scalar(Shape.Float, 32);
export const BOOLS = shaped(Shape.Bool | Shape.ScalarOrVector);
export const INTS = shaped(Shape.Int | Shape.ScalarOrVector);
export const UINTS = shaped(Shape.Unsigned | Shape.ScalarOrVector);
export const FLOATS = shaped(Shape.Float | Shape.ScalarOrVector);
export const NUMBERS = shaped(Shape.Number | Shape.ScalarOrVector);
export const DATA = shaped(Shape.Components | Shape.ScalarOrVector);
export const POINTER = declaredBy("a pointer", Op.TypePointer, Op.TypeUntypedPointerKHR);
export const TYPED_POINTER = ofType(Op.TypePointer);
export const UNTYPED_POINTER = ofType(Op.TypeUntypedPointerKHR);
export const IMAGE = ofType(Op.TypeImage);
export const SAMPLER = ofType(Op.TypeSampler);
export const SAMPLED_IMAGE = ofType(Op.TypeSampledImage);
export const SAME = sameType(RESULT);
