import { Random } from "../../src/spirv/random.js";
import { Expressions } from "./expressions.js";
import { type Lines, Routine, State } from "./state.js";
import { braced, observe, Statements } from "./statements.js";
import { INT, type Type, UINT } from "./types.js";

const HEADER = `#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) buffer Data { uint data[256]; };
`;

/**
 * A GLSL compute shader that terminates and has no undefined behaviour. It reads the first 16 words of vkrun's buffer.
 * `size` is roughly how many statements main has.
 */
export function randomShader(seed: number, size = 24): string {
  return new ShaderWriter(new State(new Random(seed), size)).write();
}

class ShaderWriter {
  private readonly values: Expressions;
  private readonly statements: Statements;

  constructor(private readonly state: State) {
    this.values = new Expressions(state);
    this.statements = new Statements(state, this.values);
  }

  write(): string {
    const { state } = this;
    const several = (most: number, write: () => Lines): Lines =>
      Array.from({ length: state.between(1, most) }, write).flat();
    return [
      HEADER,
      ...several(2, () => this.struct()),
      "uint trace = 0u;",
      ...several(4, () => this.global()),
      ...several(2 + Math.floor(state.size / 15), () => this.subroutine()),
      ...this.define(new Routine("main", undefined, false), state.size),
      "",
    ].join("\n");
  }

  private struct(): Lines {
    const { state } = this;
    const name = state.fresh("S");
    const parts: Type[] = Array.from({ length: state.between(2, 3) }, () => state.anyType(1));
    state.structs.push({ name, kind: "struct", parts });
    return braced(
      `struct ${name}`,
      parts.map((part, index) => `${part.name} m${index};`),
      ";",
    );
  }

  private global(): Lines {
    const [type, isConstant] = [this.state.anyType(), this.state.chance(25)];
    return [(isConstant ? "const " : "") + this.state.declare(type, this.values.literal(type), !isConstant, "g")];
  }

  private subroutine(): Lines {
    const { state } = this;
    const [isPure, result] = [state.chance(40), state.chance(50) ? state.integerType() : state.anyType()];
    const routine = new Routine(state.fresh("f"), isPure || state.chance(70) ? result : undefined, isPure);
    for (let left = state.between(1, 3); left > 0; left--) {
      const qualifier = state.pick(["", "in ", "const ", ...(isPure ? [] : ["out ", "inout ", "inout "])]);
      const variable = { name: state.fresh("p"), type: state.anyType(), isWritable: qualifier !== "const " };
      routine.parameters.push({ qualifier, variable });
    }
    const lines = this.define(routine, state.between(1, Math.max(2, Math.floor(state.size / 4))));
    state.routines.push(routine);
    if (state.chance(92)) state.uncalled.add(routine);
    return lines;
  }

  private define(routine: Routine, budget: number): Lines {
    this.state.routine = routine;
    this.statements.budget = budget;
    const given = routine.parameters.flatMap(({ qualifier, variable }) => (qualifier === "out " ? [] : [variable]));
    const body = this.state.inScope(given, () => this.body(routine));
    if (body.at(-1) === "return;") body.pop();
    const parameters = routine.parameters.map(
      ({ qualifier, variable }) => `${qualifier}${variable.type.name} ${variable.name}`,
    );
    return ["", ...braced(`${routine.result?.name ?? "void"} ${routine.name}(${parameters.join(", ")})`, body)];
  }

  private body({ parameters, isMain }: Routine): Lines {
    const { state, values, statements } = this;
    const lines = [`uint sum = ${values.input()};`];
    for (const { variable } of parameters.filter(({ qualifier }) => qualifier === "out ")) {
      lines.push(`${variable.name} = ${values.operand(variable.type, 1)};`);
      state.scope.variables.push(variable);
    }
    for (const type of isMain ? [UINT, INT] : [state.integerType()]) {
      lines.push(state.declare(type, `${values.fromInput(type)} ${state.pick("+-^")} ${values.operand(type, 1)}`));
    }
    lines.push(...statements.declaration());
    while (statements.budget > 0) lines.push(...statements.any());
    while (isMain && state.uncalled.size > 0) lines.push(...statements.call([...state.uncalled].reverse()[0]));
    const rest = state.scope.variables.filter(({ isWritable }) => !(isMain && isWritable));
    return [...lines, ...observe(isMain ? state.assignable() : []), ...observe(rest), ...statements.leave()];
  }
}
