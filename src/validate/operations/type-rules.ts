import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { type Op, StorageClass } from "../../spirv/enums.js";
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
  readonly ir: Ir;
  readonly result: Inst;
  /** The type of the instruction's own nth operand. */
  operandType(index: number): Inst;
}

/** A demand on one type. Its text completes "must be". */
export interface TypeRule {
  readonly text: string;
  /** Other rules that must hold first. */
  readonly after?: TypeRule;
  accepts(type: Inst, site: Site): boolean;
}

/** Where a rule looks for the type to compare with: an operand's index, or the result. */
export const RESULT = -1;

function typeAt(site: Site, place: number): Inst {
  return place === RESULT ? site.result : site.operandType(place);
}

function placeText(place: number): string {
  return place === RESULT ? "the result" : `the ${["first", "second", "third"][place]} operand`;
}

/** The first rule that a type breaks. */
export function brokenRule(rule: TypeRule, type: Inst, site: Site): TypeRule | undefined {
  return (rule.after && brokenRule(rule.after, type, site)) ?? (rule.accepts(type, site) ? undefined : rule);
}

export function all(first: TypeRule, ...others: TypeRule[]): TypeRule {
  return others.reduce(
    (after, rule) => typeRule(rule.text, rule.accepts, rule.after ? all(after, rule.after) : after),
    first,
  );
}

export function either(a: TypeRule, b: TypeRule, text = `${a.text}, or ${b.text}`): TypeRule {
  return typeRule(text, (type, site) => !brokenRule(a, type, site) || !brokenRule(b, type, site));
}

export function typeRule(text: string, accepts: TypeRule["accepts"], after?: TypeRule): TypeRule {
  return { text, accepts, after };
}

const COMPONENT_TEXTS: readonly (readonly [number, string])[] = [
  [Shape.Components, "a numeric or Boolean"],
  [Shape.Int | Shape.Float, "a numeric"],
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

export function shaped(mask: number): TypeRule {
  const component = COMPONENT_TEXTS.find(([bits]) => (mask & bits) === bits)?.[1];
  const arrangements = ARRANGEMENT_TEXTS.filter(([bit]) => mask & bit).map(([, text]) => text);
  return typeRule(`${component} ${arrangements.join(" or ")}`, (type, { ir }) => hasShape(ir, type, mask));
}

export function declaredBy(text: string, ...ops: Op[]): TypeRule {
  return typeRule(text, (type, { ir }) => ops.includes(ir.op(type)));
}

export function width(...widths: number[]): TypeRule {
  return typeRule(`${widths.join(" or ")} bits wide`, (type, { ir }) => widths.includes(componentWidth(ir, type)));
}

/** 32 bits, or 16 where SPV_AMD_gpu_shader_half_float extends an instruction. */
export function singleOrAmdHalf(): TypeRule {
  return typeRule("32 bits wide", (type, { ir }) => {
    const bits = componentWidth(ir, type);
    return bits === 32 || (bits === 16 && ir.features.hasExtension("SPV_AMD_gpu_shader_half_float"));
  });
}

export function lanes(...counts: number[]): TypeRule {
  return typeRule(`of ${counts.join(" or ")} components`, (type, { ir }) =>
    counts.some((count) => mayEqual(count, laneCount(ir, type))),
  );
}

export function sameType(place: number): TypeRule {
  return typeRule(`of the same type as ${placeText(place)}`, (type, site) => type === typeAt(site, place));
}

export function sameDimensions(place: number): TypeRule {
  return typeRule(`of as many components as ${placeText(place)}`, (type, site) =>
    haveSameDimensions(site.ir, type, typeAt(site, place)),
  );
}

export function sameWidth(place: number): TypeRule {
  return typeRule(
    `of the same bit width as ${placeText(place)}`,
    (type, site) => componentWidth(site.ir, type) === componentWidth(site.ir, typeAt(site, place)),
  );
}

export function sameComponent(place: number): TypeRule {
  return typeRule(
    `of the same component type as ${placeText(place)}`,
    (type, site) => componentOf(site.ir, type) === componentOf(site.ir, typeAt(site, place)),
  );
}

export function componentOfType(place: number): TypeRule {
  return typeRule(
    `of the component type of ${placeText(place)}`,
    (type, site) => type === componentOf(site.ir, typeAt(site, place)),
  );
}

/** Like another type in all but signedness. */
export function sameInts(place: number, mask: number = Shape.Int | Shape.ScalarOrVector): TypeRule {
  return all(shaped(mask), sameDimensions(place), sameWidth(place));
}

export function pointerTo(pointee: TypeRule, text: string): TypeRule {
  return typeRule(`a pointer to ${text}`, (type, site) => {
    const target = site.ir.types.pointee(type);
    return target ? !brokenRule(pointee, target, site) : site.ir.types.isPointer(type);
  });
}

export function pointerInto(...classes: StorageClass[]): TypeRule {
  const text = `a pointer into ${classes.map((storage) => StorageClass[storage]).join(" or ")}`;
  return typeRule(text, (type, { ir }) => classes.some((storage) => storage === ir.types.storageClass(type)));
}
