// Expressions have no side effects, and no operand for which an operation is undefined.
import { FLOAT_STORED, Floats } from "./floats.js";
import type { Lines, Routine, State, Variable } from "./state.js";
import { BOOL, FLOAT, holds, INT, isInteger, rebased, scalarOf, type Type, UINT, vector } from "./types.js";

const ORDERINGS = ["<", "<=", ">", ">="];

export class Expressions {
  private readonly floats: Floats;

  constructor(private readonly state: State) {
    this.floats = new Floats(state, this);
  }

  input(): string {
    return `data[${this.state.below(16)}]`;
  }

  fromInput({ base }: Type): string {
    const word = this.input();
    return { uint: word, int: `int(${word})`, bool: `((${word} & 1u) != 0u)`, float: `float(int(${word}) >> 26)` }[
      base ?? "uint"
    ];
  }

  literal(type: Type): string {
    const { state } = this;
    if (type.kind !== "scalar") return `${type.name}(${type.parts.map((part) => this.literal(part)).join(", ")})`;
    if (type === BOOL) return state.pick(["true", "false"]);
    if (type === FLOAT) return `${state.pick([0, 1, 1, 2, 2, 3, 4, 7, -1, -2])}.0`;
    if (state.chance(12)) {
      const edge = state.pick([0xff, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff, state.below(2 ** 32)]).toString(16);
      return type === UINT ? `0x${edge}u` : `int(0x${edge}u)`;
    }
    const small = state.pick([0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 16, state.below(100)]);
    return type === UINT ? `${small}u` : String(state.chance(20) ? -small : small);
  }

  /** A part of a variable, of the type that is wanted. */
  select(code: string, have: Type, want: Type): string {
    const { state } = this;
    if (have === want && (have.kind !== "vector" || state.chance(70))) return code;
    if (have.kind === "vector" && (want.kind === "vector" || state.chance(80))) {
      const components = state.shuffled([..."xyzw"].slice(0, have.parts.length));
      return `${code}.${components.slice(0, want.parts.length || 1).join("")}`;
    }
    if (have.kind !== "struct") return this.select(`${code}[${this.index(have.parts.length)}]`, have.parts[0], want);
    const member = state.pick([...have.parts.keys()].filter((index) => holds(have.parts[index], want)));
    return this.select(`${code}.m${member}`, have.parts[member], want);
  }

  private index(size: number): string {
    const { state } = this;
    const counters = state.visible().filter(({ limit }) => limit !== undefined && limit <= size);
    if (counters.length > 0 && state.chance(70)) return state.pick(counters).name;
    if (state.chance(65)) return String(state.below(size));
    const names = state.visible().flatMap(({ name, type }) => (type === INT || type === UINT ? [name] : []));
    return `uint(${state.pick(names.length > 0 ? names : [this.input()])}) % ${size}u`;
  }

  leaf(type: Type): string {
    const { state } = this;
    const variables = state.visible().filter((variable) => holds(variable.type, type));
    if (variables.length > 0 && state.chance(85)) {
      const variable = variables[Math.max(state.below(variables.length), state.below(variables.length))];
      return this.select(variable.name, variable.type, type);
    }
    return type.kind === "scalar" ? this.fromInput(type) : this.construct(type, 0);
  }

  private construct(type: Type, depth: number): string {
    let { parts } = type;
    if (type.kind === "vector" && this.state.chance(20)) parts = parts.slice(0, 1);
    else if (type.kind === "vector" && type.base && parts.length > 2 && this.state.chance(40)) {
      parts = [vector(type.base, parts.length - 1), parts[0]];
    }
    return `${type.name}(${parts.map((part) => this.operand(part, depth)).join(", ")})`;
  }

  operand(type: Type, depth: number): string {
    return this.state.chance(30) ? this.literal(type) : this.of(type, depth);
  }

  of(type: Type, depth = 2): string {
    const { state } = this;
    if (depth <= 0 || (type !== BOOL && state.chance(15))) return this.leaf(type);
    const seen = state.scopes.flatMap(({ expressions }) => expressions.filter((each) => each.type === type));
    if (seen.length > 0 && state.chance(15)) return state.pick(seen.slice(-6)).code;
    const { calls } = state;
    const callees = state.affordable().filter(({ isPure, result }) => isPure && result === type);
    const code = state.weighted(
      [isInteger(type) ? 12 : 0, () => this.integer(type, depth - 1)],
      [type.base === "float" ? 12 : 0, () => this.floats.bounded(type, depth, FLOAT_STORED).code],
      [type === BOOL ? 16 : 0, () => this.boolean(depth - 1)],
      [type.kind === "scalar" ? 0 : 4, () => this.construct(type, depth - 1)],
      [type.base ? 0 : 4, () => this.leaf(type)],
      [callees.length > 0 ? 2 : 0, () => this.call(state.pick(callees), [])],
      [1, () => this.ternary(type, depth - 1)],
    );
    // A repeated call would escape the limits on cost.
    if (calls === state.calls) state.scope.expressions.push({ type, code });
    return code;
  }

  private ternary(type: Type, depth: number): string {
    const [test, first, second] = [this.boolean(0), this.of(type, depth), this.operand(type, depth)];
    // glslang can emit an invalid OpSelect for arrays of vectors.
    return type.kind === "array" && type.name.includes("vec") ? first : `(${test} ? ${first} : ${second})`;
  }

  private integer(type: Type, depth: number): string {
    const { state } = this;
    const isUnsigned = type.base === "uint";
    const u = isUnsigned ? "u" : "";
    const value = (of = type): string => this.of(of, depth);
    const divisor = (): string =>
      state.chance(60) ? `${state.pick([1, 2, 3, 4, 7, 8, 10])}${u}` : `((${value()} & 15${u}) + 1${u})`;
    const shift = (): string =>
      state.chance(70) ? String(state.below(9)) : `(${value(scalarOf(type))} & ${state.pick([7, 31])}${u})`;
    const chain = (): string => {
      const [first, second] = state.pick(["++", "+-", "-+", "--", "**", "*+", "^^", "&|", "||"]);
      return `((${value()} ${first} ${this.literal(type)}) ${second} ${this.literal(type)})`;
    };
    return state.weighted(
      [12, () => `(${value()} ${state.pick("+++--**^^&|")} ${this.operand(type, depth)})`],
      [2, () => `(${this.literal(type)} ${state.pick("+-*")} ${value()})`],
      [2, chain],
      [4, () => this.integerBuiltIn(type, depth)],
      [1, () => `(${value()} / ${divisor()})`],
      [1, () => `(${isUnsigned ? value() : `(${value()} & 0xffff)`} % ${divisor()})`],
      [2, () => `(${value()} ${state.pick(["<<", ">>"])} ${shift()})`],
      [1, () => `(${state.pick("-~")}(${value()}))`],
      [2, () => `${type.name}(${value(rebased(type, isUnsigned ? "int" : "uint"))})`],
      [1, () => `${type.name}(${this.comparison(type, depth)})`],
      [isUnsigned ? 0 : 2, () => `${type.name}(${this.floats.of(rebased(type, "float"), depth + 1).code})`],
    );
  }

  private integerBuiltIn(type: Type, depth: number): string {
    const { state } = this;
    const u = type.base === "uint" ? "u" : "";
    const [value, operand] = [() => this.of(type, depth), () => this.operand(type, depth)];
    const bits = `${state.below(16)}, ${state.between(1, 16)}`;
    return state.weighted(
      [3, () => `${state.pick(["min", "max"])}(${value()}, ${operand()})`],
      [1, () => `clamp(${value()}, ${state.below(4)}${u}, ${state.between(4, 999)}${u})`],
      [1, () => `${type.name}(${state.pick(["bitCount", "findLSB", "findMSB"])}(${value()}))`],
      [1, () => `bitfieldReverse(${value()})`],
      [1, () => `bitfieldExtract(${value()}, ${bits})`],
      [1, () => `bitfieldInsert(${value()}, ${operand()}, ${bits})`],
      [1, () => `mix(${value()}, ${operand()}, ${this.comparison(type, 0)})`],
      [u ? 0 : 1, () => (state.chance(50) ? `abs(${value()} >> 1)` : `sign(${value()})`)],
    );
  }

  /** As many Booleans as `shape` has components. */
  private comparison(shape: Type, depth: number): string {
    const { state } = this;
    const type = rebased(shape, state.pick(["int", "int", "uint", "uint", "float"] as const));
    let left = this.of(type, depth);
    const right = type.base !== "uint" && state.chance(30) ? this.literal(type) : this.leaf(type);
    // Most comparisons should go both ways over the inputs.
    if (state.chance(75)) left = `(${left} ${state.pick("+-")} ${this.fromInput(type)})`;
    if (type.kind === "scalar")
      return `(${left} ${state.pick([...ORDERINGS, ...ORDERINGS, ...ORDERINGS, "==", "!="])} ${right})`;
    return `${state.pick(["lessThan", "lessThanEqual", "greaterThan", "equal", "notEqual"])}(${left}, ${right})`;
  }

  /** True about once in `modulus` times. */
  residueTest(modulus: number, depth: number): string {
    const { state } = this;
    const value = `(${this.of(UINT, depth)} ${state.pick("+^")} ${state.pick(["sum", this.input()])})`;
    return `(${value} % ${modulus}u == ${state.below(modulus)}u)`;
  }

  boolean(depth: number): string {
    const { state } = this;
    return state.weighted(
      [6, () => this.comparison(BOOL, depth)],
      [7, () => this.residueTest(state.between(2, 3), depth)],
      [4, () => `(${this.boolean(0)} ${state.pick(["&&", "&&", "||", "||", "^^", "=="])} ${this.of(BOOL, depth)})`],
      [1, () => `(!${this.of(BOOL, depth)})`],
      [1, () => `${state.pick(["any", "all"])}(${this.comparison(vector("bool", state.between(2, 4)), 0)})`],
    );
  }

  /** Its out arguments are distinct locals. The declarations that they need are added to `setup`. */
  call(callee: Routine, setup: Lines): string {
    const { state } = this;
    state.calls++;
    state.routine.size += callee.size;
    state.routine.iterations += callee.iterations * state.trips;
    state.uncalled.delete(callee);
    const taken = new Set<Variable>();
    const given = callee.parameters.map(({ qualifier, variable: { type } }) => {
      if (!qualifier.includes("out")) return this.operand(type, state.below(2));
      const free = state.assignable(true).filter((each) => holds(each.type, type) && !taken.has(each));
      if (free.length === 0) setup.push(state.declare(type, this.leaf(type)));
      const chosen = state.pick(free.length > 0 ? free : state.visible().slice(-1));
      taken.add(chosen);
      return this.select(chosen.name, chosen.type, type);
    });
    return `${callee.name}(${given.join(", ")})`;
  }
}
