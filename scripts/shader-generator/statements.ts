// Only a loop's own header changes its counter. A routine with effects is called only where the order of evaluation is fixed.
import type { Expressions } from "./expressions.js";
import { type Lines, MAX_ITERATIONS, type Routine, type State, type Variable } from "./state.js";
import { BOOL, digest, INT, isInteger, type Type, UINT, vector } from "./types.js";

const MAX_NESTING = 4;

export function braced(head: string, body: Lines, tail = ""): Lines {
  return [`${head} {`.trimStart(), ...body.map((line) => `    ${line}`), `}${tail}`];
}

/** Mixes variables into the routine's checksum. */
export function observe(variables: readonly Variable[]): Lines {
  return variables.map(({ name, type }) => `sum = sum * 31u + ${digest(name, type)};`);
}

function repeated<Item>(item: Item, times: number): Item[] {
  return new Array(times).fill(item);
}

export class Statements {
  /** The statements that are left to write in this routine. */
  budget = 0;
  /** The ways to leave the current construct, the likelier ones several times. */
  private jumps: readonly string[] = [];

  constructor(
    private readonly state: State,
    private readonly values: Expressions,
  ) {}

  any(): Lines {
    const { state } = this;
    const { scope, routine } = state;
    this.budget--;
    routine.size++;
    const nests = this.budget > 0 && state.scopes.length <= MAX_NESTING + 2 ? 1 : 0;
    const loops = state.trips <= 36 && routine.iterations + 6 * state.trips <= MAX_ITERATIONS ? nests : 0;
    const callees = state.affordable().filter(({ isPure }) => isPure || !routine.isPure);
    const costs = (): string => `${scope.variables.length} ${routine.iterations} ${state.calls}`;
    const before = costs();
    const lines = state.weighted(
      [4, () => this.declaration()],
      [9, () => this.assignment()],
      [routine.isPure ? 0 : 2, () => this.store()],
      [callees.length > 0 ? 3 : 0, () => this.call(state.pick(callees))],
      [scope.statements.length > 0 ? 2 : 0, () => state.pick(scope.statements)],
      [nests * (this.jumps.length > 0 ? 5 : 1), () => this.guardedJump()],
      [nests * 3, () => this.branch()],
      [nests, () => this.constantBranch()],
      [nests * 2, () => this.switch()],
      [loops * 5, () => this.loop()],
    );
    if (costs() === before && lines.length < 12) scope.statements.push(lines);
    return lines;
  }

  private block(count?: number): Lines {
    const { state } = this;
    return state.inScope([], () => [
      ...Array.from({ length: count ?? state.between(1, 3) }, () => this.any()).flat(),
      ...observe(state.scope.variables.filter(() => state.chance(95))),
    ]);
  }

  declaration(): Lines {
    const { state, values } = this;
    const type = state.chance(30) ? state.pick(state.visible()).type : state.anyType();
    return [state.declare(type, state.chance(20) ? values.literal(type) : values.of(type), state.chance(75))];
  }

  private assignment(): Lines {
    const { state, values } = this;
    const variable = state.pick(state.assignable());
    let { type } = variable;
    while (type.parts.length > 0 && state.chance(70)) {
      const narrowed = type.kind === "vector" && state.chance(30) && type.base;
      type = narrowed ? vector(narrowed, state.between(2, type.parts.length)) : state.pick(type.parts);
    }
    const target = values.select(variable.name, variable.type, type);
    if (isInteger(type) && state.chance(80)) {
      if (state.chance(12)) return [`${target}${state.pick(["++", "--"])};`];
      return [`${target} ${state.pick("++-^")}= ${values.operand(type, 2)};`];
    }
    const earlier = state.chance(type.base ? 75 : 30) ? [`sum += ${digest(target, type)};`] : [];
    return [...earlier, `${target} = ${values.operand(type, 2)};`];
  }

  private store(): Lines {
    const { state, values } = this;
    const slot = state.weighted(
      [3, () => String(state.between(32, 127))],
      [2, () => `128u + (${values.of(UINT, 1)} & 127u)`],
      [1, () => String(state.below(16))],
    );
    return [`data[${slot}] ${state.pick(["=", "+=", "+=", "^="])} ${values.of(UINT)};`];
  }

  call(callee: Routine): Lines {
    const { state, values } = this;
    const [setup, { result }]: [Lines, Routine] = [[], callee];
    const call = values.call(callee, setup);
    if (!result) return [...setup, `${call};`];
    if ((result === INT || result === UINT) && state.chance(35)) {
      const test = `${values.boolean(0)} ${state.pick(["&&", "||"])} uint(${call}) % 3u != 0u`;
      return [...setup, ...braced(`if (${test})`, this.block(1))];
    }
    const value = state.chance(20) ? `${values.boolean(0)} ? ${call} : ${values.leaf(result)}` : call;
    return [...setup, state.declare(result, value)];
  }

  /** Hands the routine's checksum to its caller, or to the buffer, and returns. */
  leave(): Lines {
    const { isMain, isPure, result } = this.state.routine;
    const lines = isMain ? ["data[16] = sum;", "data[17] = trace;"] : isPure ? [] : ["trace = trace * 33u + sum;"];
    if (!result) return [...lines, "return;"];
    return [...lines, `return ${isPure ? this.fromSum(result) : this.values.operand(result, 1)};`];
  }

  private fromSum({ name, base, parts: [first, ...rest] }: Type): string {
    if (first)
      return `${name}(${[this.fromSum(first), ...rest.map((part) => this.values.operand(part, 0))].join(", ")})`;
    return { uint: "sum", int: "int(sum)", bool: "(sum % 3u == 0u)", float: "float(sum % 31u)" }[base ?? "uint"];
  }

  private jump(kind: string): Lines {
    const { state } = this;
    if (kind === "return") return [...observe(state.shuffled(state.assignable()).slice(0, 2)), ...this.leave()];
    return [...observe(state.scope.variables.slice(-2)), `${kind};`];
  }

  private guardedJump(): Lines {
    const { state, values } = this;
    const kind = state.pick([...this.jumps, "return"]);
    // Returns are seldom taken, so that the code after them still runs.
    const rarity = kind === "return" ? Math.min(state.trips, 8) + (state.routine.isMain ? 8 : 2) : 3;
    const test = kind !== "return" && state.chance(35) ? values.boolean(1) : values.residueTest(rarity, 1);
    return braced(`if (${test})`, [...this.block(state.below(2)), ...this.jump(kind)]);
  }

  private branch(): Lines {
    const { state, values } = this;
    const lines = braced(`${state.chance(5) ? "[[flatten]] " : ""}if (${values.of(BOOL)})`, this.block());
    while (state.chance(15)) lines.push(...braced(`${lines.pop()} else if (${values.of(BOOL)})`, this.block()));
    if (state.chance(50)) lines.push(...braced(`${lines.pop()} else`, this.block()));
    return lines;
  }

  private constantBranch(): Lines {
    const { state, values } = this;
    const [name, value] = [state.fresh("k"), state.below(4)];
    const test = state.pick([
      "true",
      "false",
      `${name} > 1`,
      `${name} * 2 != 4`,
      `${name} == 0 || ${values.boolean(0)}`,
    ]);
    const lines = [`int ${name} = ${value};`, ...braced(`if (${test})`, this.block(1))];
    const jumps = test === "true" && state.chance(50);
    if (jumps || state.chance(50)) {
      lines.push(
        ...braced(`${lines.pop()} else`, jumps ? this.jump(state.pick([...this.jumps, "return"])) : this.block(1)),
      );
    }
    return braced("", lines);
  }

  private switch(): Lines {
    const { state, values, jumps: outer } = this;
    const count = state.between(2, 4);
    const selector = state.weighted(
      [14, () => `int((${values.of(UINT, 1)} + ${values.input()}) % ${count + 1}u)`],
      [1, () => `${values.leaf(INT)} & 3`],
      [1, () => String(state.below(count))],
    );
    const labels = state.shuffled(Array.from({ length: count + 1 }, (_, value) => `case ${value}:`)).slice(0, count);
    if (state.chance(75)) labels.splice(state.chance(75) ? count : state.below(count), 0, "default:");
    const endings = [...repeated("break", 6), ...repeated("", 3), ...outer.slice(0, 2)];
    if (!state.routine.isMain) endings.push("return");
    this.jumps = [...outer, "break"];
    const cases = labels.flatMap((label) => {
      if (label !== labels.at(-1) && state.chance(15)) return [label];
      const [body, ending] = [this.block(state.between(1, 2)), state.pick(endings)];
      return braced(label, ending ? [...body, ...this.jump(ending)] : body);
    });
    this.jumps = outer;
    return braced(`switch (${selector})`, cases);
  }

  private loop(): Lines {
    const { state, values } = this;
    const [i, trips, unrolls] = [state.fresh("i"), state.between(1, 5), state.chance(35)];
    const bound = unrolls || state.chance(50) ? String(trips) : `int(${values.leaf(UINT)} % ${trips}u) + 1`;
    const hint = unrolls ? "[[unroll]] " : state.chance(10) ? "[[dont_unroll]] " : "";
    const form = state.pick([...repeated("up", 5), "down", "stride", "while", "do", "forever", "once"]);
    const isFor = ["up", "down", "stride"].includes(form);
    const counter = { name: i, type: INT, isWritable: false, limit: isFor ? trips : trips + 1 };
    const body = this.loopBody(form === "once" ? [] : [counter], trips);
    if (form === "once") return braced("do", body, " while (false);");
    if (isFor) {
      const stride = `int ${i} = ${state.below(Math.min(trips, 2))}; ${i} <= ${bound} - 1; ${i} += 2`;
      const [up, down] = [`int ${i} = 0; ${i} < ${bound}; ${i}++`, `int ${i} = ${bound} - 1; ${i} >= 0; --${i}`];
      return braced(`${hint}for (${form === "up" ? up : form === "down" ? down : stride})`, body);
    }
    const counted = [`${i}++;`, ...body];
    const test = `${i} < ${bound}${state.chance(30) ? ` && !${values.residueTest(5, 0)}` : ""}`;
    const lines =
      form === "while"
        ? braced(`${hint}while (${test})`, counted)
        : form === "do"
          ? braced(`${hint}do`, counted, ` while (${test});`)
          : braced("while (true)", [`if (${i} >= ${bound}) break;`, ...counted]);
    return braced("", [`int ${i} = 0;`, ...lines, ...observe([counter])]);
  }

  private loopBody(counters: readonly Variable[], trips: number): Lines {
    const { state } = this;
    const outer = { trips: state.trips, jumps: this.jumps };
    state.trips *= trips + 1;
    state.routine.iterations += state.trips;
    this.jumps = ["break", "continue", "break", "continue"];
    const body = state.inScope(counters, () => this.block(state.between(1, 4)));
    [state.trips, this.jumps] = [outer.trips, outer.jumps];
    return body;
  }
}
