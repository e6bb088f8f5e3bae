// Floats hold small integers, so that their arithmetic is exact in any order.
import type { Expressions } from "./expressions.js";
import type { State } from "./state.js";
import { FLOAT, matrix, rebased, type Type, vector } from "./types.js";

/** The largest magnitudes of a stored value and of an operand. */
export const FLOAT_STORED = 32;
const FLOAT_OPERAND = 1024;

interface Bounded {
  readonly code: string;
  readonly bound: number;
}

export class Floats {
  constructor(
    private readonly state: State,
    private readonly expressions: Expressions,
  ) {}

  bounded(type: Type, depth: number, limit: number): Bounded {
    const { code, bound } = this.of(type, depth);
    if (bound <= limit) return { code, bound };
    if (type.kind !== "matrix") return { code: this.wrapped(code, type), bound: FLOAT_STORED };
    const columns = type.parts.map((column, index) => this.wrapped(`${code}[${index}]`, column));
    return { code: `${type.name}(${columns.join(", ")})`, bound: FLOAT_STORED };
  }

  private wrapped(code: string, type: Type): string {
    if (this.state.chance(25)) return `clamp(${code}, -${FLOAT_STORED}.0, ${FLOAT_STORED}.0)`;
    return `${type.name}(${rebased(type, "int").name}(${code}) & ${FLOAT_STORED - 1})`;
  }

  of(type: Type, depth: number): Bounded {
    const { state, expressions } = this;
    if (depth <= 0) return { code: expressions.operand(type, 0), bound: FLOAT_STORED };
    const [size, inner] = [type.parts.length, state.between(2, 3)];
    /** Each # of `form` stands for an operand. */
    const apply = (form: string, types: readonly Type[], bound: (...bounds: number[]) => number): Bounded => {
      const operands = types.map((each) => this.bounded(each, state.below(depth), FLOAT_OPERAND));
      let next = 0;
      return {
        code: form.replace(/#/g, () => operands[next++].code),
        bound: bound(...operands.map((each) => each.bound)),
      };
    };
    const product = (form: string, left: Type, right: Type, terms = 1): Bounded =>
      apply(form, [left, right], (x, y) => terms * x * y);
    const added = (): Bounded => apply(state.pick(["(# + #)", "(# - #)"]), [type, type], (x, y) => x + y);

    if (type.kind === "matrix") {
      const rows = type.parts[0].parts.length;
      return state.weighted(
        [1, added],
        [1, () => apply("transpose(#)", [matrix(rows, size)], Math.abs)],
        [1, () => product("(# * #)", type, FLOAT)],
        // Only square ones: Mesa crashes on some products of two transposes.
        [rows === size ? 2 : 0, () => product("(# * #)", type, type, size)],
        [1, () => product("outerProduct(#, #)", type.parts[0], vector("float", size))],
      );
    }
    const [other, fitsMatrix] = [vector("float", inner), size === 2 || size === 3];
    return state.weighted(
      [4, added],
      [3, () => product("(# * #)", type, state.pick([type, FLOAT]))],
      [2, () => apply(state.pick(["(-(#))", "abs(#)", "sign(#)", "floor(# * 0.5)"]), [type], Math.abs)],
      [2, () => apply(state.pick(["min(#, #)", "max(#, #)", "step(#, #)"]), [type, type], Math.max)],
      [1, () => apply("fma(#, #, #)", [type, type, type], (x, y, z) => x * y + z)],
      [2, () => ({ code: `${type.name}(${expressions.of(rebased(type, "int"), depth - 1)} & 15)`, bound: 15 })],
      [size === 0 ? 2 : 0, () => product("dot(#, #)", other, other, inner)],
      [size === 3 ? 1 : 0, () => product("cross(#, #)", type, type, 2)],
      [fitsMatrix ? 2 : 0, () => product("(# * #)", matrix(inner, size), other, inner)],
      [fitsMatrix ? 1 : 0, () => product("(# * #)", other, matrix(size, inner), inner)],
    );
  }
}
