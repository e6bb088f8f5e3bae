import { type Lane, laneOf, type Value } from "./value.js";

/** How far the result of an operation is fixed. */
export enum Accuracy {
  /** Nothing is rounded. */
  Exact,
  /** One correctly rounded step, so it depends on the rounding mode. */
  Rounded,
  /** Implementations may differ in the last places. */
  Inexact,
}

/** A Boolean or numeric scalar, vector or matrix. A struct has the shape of its first member. */
export interface Shape {
  readonly kind: "bool" | "int" | "float";
  readonly width: number;
  /** The components of a vector or of a column; 1 for a scalar. */
  readonly lanes: number;
}

export interface Signature {
  readonly result: Shape;
  readonly operands: readonly Shape[];
}

/** Computes a result from the values of the operands. It keeps no reference to the array, which may be reused. */
export type Apply = (operands: readonly Value[]) => Value;

/** An opcode's meaning, yet to be fitted to types. `build` gives undefined for types that it cannot handle. */
export interface Definition {
  readonly accuracy: Accuracy;
  build(signature: Signature): Apply | undefined;
}

export type Definitions = Partial<Record<number, Definition>>;

/** Computes one component from the same component of each operand. */
export type Kernel<T extends Lane = Lane> = (a: T, b: T, c: T, d: T) => Lane | undefined;

export function define(accuracy: Accuracy, build: Definition["build"]): Definition {
  return { accuracy, build };
}

/** An operation that works on each component by itself. */
export function componentwise(accuracy: Accuracy, kernelFor: (signature: Signature) => Kernel | undefined): Definition {
  return define(accuracy, (signature) => {
    const kernel = kernelFor(signature);
    return kernel && lift(kernel, signature.operands.length, signature.result.lanes);
  });
}

export function lift(kernel: Kernel, arity: number, lanes: number): Apply {
  const component = (operands: readonly Value[], index: number): Lane | undefined => {
    const a = laneOf(operands[0], index);
    const b = arity > 1 ? laneOf(operands[1], index) : a;
    const c = arity > 2 ? laneOf(operands[2], index) : a;
    const d = arity > 3 ? laneOf(operands[3], index) : a;
    return a === undefined || b === undefined || c === undefined || d === undefined ? undefined : kernel(a, b, c, d);
  };
  if (lanes === 1) return (operands) => component(operands, 0);
  return (operands) => {
    const result: Value[] = [];
    for (let i = 0; i < lanes; i++) result.push(component(operands, i));
    return result;
  };
}

/** An operation whose result is a struct of two values, each computed by component. */
export function pairwise(kernelsFor: (signature: Signature) => readonly [Kernel, Kernel]): Definition {
  return define(Accuracy.Exact, (signature) => {
    const { operands, result } = signature;
    const [first, second] = kernelsFor(signature).map((kernel) => lift(kernel, operands.length, result.lanes));
    return (values) => [first(values), second(values)];
  });
}

/** The components of a scalar or vector, unless one of them is undefined. */
export function definedLanes(value: Value): readonly Lane[] | undefined {
  const lanes = typeof value === "object" ? value : [value];
  return lanes.includes(undefined) ? undefined : (lanes as readonly Lane[]);
}

/** The scalar or vector that has these components. */
export function fromLanes(lanes: readonly Value[]): Value {
  return lanes.length === 1 ? lanes[0] : lanes;
}
