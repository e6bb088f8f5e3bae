import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { assemble, disassemble, optimize } from "../../../src/api.js";
import { run } from "../../../src/interpret/index.js";
import { fastMathPasses } from "../../../src/passes/fast-math/index.js";
import type { Hook } from "../../../src/pipeline/runner.js";
import { Random } from "../../../src/spirv/random.js";
import { withPrelude } from "../../support/fixture.js";

const FOLDER = "bench/vertex-shaders";
const SHADERS = readdirSync(FOLDER).filter((name) => name.endsWith(".spv"));
const FAST_FLAGS = fastMathPasses.map(({ name }) => `--${name}`);
const SEEDS = Array.from({ length: 40 }, (_, seed) => seed);
/** Inputs from this seed are small and positive. */
const TAME = { seed: 0 };

const moduleOf = (body: string) => assemble(withPrelude("vertex", body), { targetEnv: "vulkan1.1" });
const outputsOf = (module: Uint8Array) => run(module, { inputs: TAME }).outputs;

/** The largest error in an output, over the largest component of that output. */
function errorOf(original: Uint8Array, optimized: Uint8Array): number {
  const [before, after] = [original, optimized].map(outputsOf);
  expect(Object.keys(after).sort()).toEqual(Object.keys(before).sort());
  const errors = Object.entries(before).flatMap(([name, scalars]) => {
    const values = scalars.map(({ value }) => (value === null ? Number.NaN : Number(value)));
    const size = Math.max(1, ...values.map(Math.abs));
    return Number.isFinite(size)
      ? values.map((value, at) => Math.abs(Number(after[name][at].value ?? Number.NaN) - value) / size)
      : [];
  });
  return Math.max(0, ...errors);
}

/** The module as a depth pre-pass has it: without the stores to outputs other than the position. */
function depthOnly(module: Uint8Array): Uint8Array {
  // A shader may read an output back.
  const text = disassemble(optimize(module, { flags: "--redundancy-elimination" }));
  const outputs = [...text.matchAll(/OpDecorate (%\w+) Location/g)].map(([, id]) => id);
  const cut = text.replace(/^ *OpStore (%\w+) .*$/gm, (line, pointer) => (outputs.includes(pointer) ? "" : line));
  return assemble(cut, { targetEnv: "vulkan1.0" });
}

const positionOf = (module: Uint8Array) =>
  Object.entries(outputsOf(module)).find(([name]) => name.includes("Position"))?.[1];
const positionAfterFast = (module: Uint8Array) => positionOf(optimize(module, { flags: "-Ofast" }));

test.each(SHADERS)("-Ofast keeps %s within rounding, and its position equal to that of a depth pre-pass", (name) => {
  const module = readFileSync(`${FOLDER}/${name}`);
  const optimized = optimize(module, { flags: "-Ofast", validateAfterAll: true, verifyAfterAll: true, print() {} });
  expect(optimized).not.toEqual(optimize(module, { flags: "-O" }));
  expect(errorOf(module, optimized)).toBeLessThan(1e-4);
  const position = positionOf(optimized);
  expect(position.map(({ value }) => typeof value)).toEqual(["number", "number", "number", "number"]);
  expect(positionAfterFast(depthOnly(module))).toEqual(position);
});

const DECLARATIONS = `%mat3 = OpTypeMatrix %vec3 3
  %k = OpConstant %float 0.7
  %half = OpConstant %float 0.5
  %k4 = OpConstantComposite %vec4 %f3 %k %f1 %half`;

/** Random arithmetic on scalars, vectors and matrices, with shared parts. Divisors stay positive. */
function tangle(seed: number): { body: string; computed: string[] } {
  const random = new Random(seed);
  const atoms = { float: ["%x", "%y", "%s", "%k", "%f3"], vec4: ["%v", "%w", "%k4"], mat4: ["%P", "%V", "%M"] };
  const made = { float: [], vec4: [], mat4: [], vec3: [], mat3: [] };
  const [lines, computed] = [[DECLARATIONS], []];
  const emit = (type: string, op: string, ...operands: (string | number)[]): string => {
    const id = `%t${lines.length}`;
    lines.push(
      `${id} = ${op.startsWith("Op") ? `${op} %${type}` : `OpExtInst %${type} %glsl ${op}`} ${operands.join(" ")}`,
    );
    if (!/Composite|Shuffle/.test(op)) computed.push(id);
    made[type].push(id);
    return id;
  };
  const any = (type: string): string =>
    random.pick(made[type].length > 0 && random.chance(0.7) ? made[type].slice(-2) : atoms[type]);
  const spread = (scalar: string): string => emit("vec4", "OpCompositeConstruct", scalar, scalar, scalar, scalar);
  const head = (vector: string): string => emit("vec3", "OpVectorShuffle", vector, vector, 0, 1, 2);
  const divisors = { float: emit("float", "Exp", "%s"), vec4: emit("vec4", "Exp", "%w") };
  for (let step = 0; step < 16; step++) {
    const type = random.pick(["float", "vec4", "vec4"]);
    const [a, b, vector, scalar, matrix] = [type, type, "vec4", "float", "mat4"].map(any);
    random.pick([
      () => emit(type, random.pick(["OpFAdd", "OpFSub"]), a, b),
      () => emit(type, "OpFAdd", emit(type, "OpFMul", a, any(type)), b),
      () => emit(type, "OpFMul", a, b),
      () => emit(type, "OpFDiv", a, divisors[type]),
      () => emit(type, random.pick(["OpFNegate", "Radians", "Degrees"]), a),
      () => emit(type, random.pick(["Log", "Sqrt", "InverseSqrt"]), divisors[type]),
      () => emit(type, "FMix", a, b, type === "float" ? scalar : spread(scalar)),
      () =>
        emit(
          "float",
          "SmoothStep",
          emit("float", "OpFSub", "%k", divisors.float),
          emit("float", "OpFAdd", "%k", divisors.float),
          scalar,
        ),
      () => emit("vec4", "Step", "%v", "%w"),
      () => emit("vec4", "OpVectorTimesScalar", emit("vec4", "OpVectorTimesScalar", vector, scalar), any("float")),
      () => emit("vec4", "OpFDiv", vector, spread(divisors.float)),
      () => emit("vec4", "OpFMul", emit("vec4", "OpVectorShuffle", vector, vector, 2, 2, 2, 2), vector),
      () => emit("float", "OpDot", vector, any("vec4")),
      () => emit("float", "Length", vector),
      () =>
        emit(
          "vec4",
          "Normalize",
          random.pick([vector, emit("vec4", "OpMatrixTimesVector", matrix, emit("vec4", "Normalize", "%v"))]),
        ),
      () =>
        emit(
          "vec4",
          "Normalize",
          emit("vec4", "Reflect", emit("vec4", "Normalize", "%w"), emit("vec4", "Normalize", "%v")),
        ),
      () => emit("vec4", "OpMatrixTimesVector", emit("mat4", "OpMatrixTimesMatrix", matrix, any("mat4")), vector),
      () => emit("vec4", "OpVectorTimesMatrix", vector, emit("mat4", "OpTranspose", matrix)),
      () => emit("vec4", "OpVectorTimesMatrix", vector, emit("mat4", "OpMatrixTimesScalar", matrix, scalar)),
      () => {
        const columns = [0, 1, 2].map((column) => head(emit("vec4", "OpCompositeExtract", matrix, column)));
        const [corner, short] = [emit("mat3", "OpCompositeConstruct", ...columns), head(vector)];
        const product = random.chance(0.5)
          ? emit("vec3", "OpMatrixTimesVector", corner, short)
          : emit("vec3", "OpVectorTimesMatrix", short, corner);
        emit("vec4", "OpCompositeConstruct", product, scalar);
      },
    ])();
  }
  const middle = random.pick(made.vec4);
  const other = emit(
    "vec4",
    "OpVectorTimesScalar",
    emit("vec4", "OpFAdd", made.vec4.at(-1), random.pick(made.vec4)),
    made.float.at(-1),
  );
  lines.push(`OpStore %position ${random.pick([middle, made.vec4.at(-3)])}`, `OpStore %out ${other}`);
  return { body: lines.join("\n"), computed };
}

test("random arithmetic stays valid and within rounding, and the verifier agrees", () => {
  const changes = new Map(fastMathPasses.map(({ name }) => [name, 0]));
  const after: Hook["after"] = ({ pass }, changed) => changed && changes.set(pass.name, changes.get(pass.name) + 1);
  for (const seed of SEEDS) {
    const module = moduleOf(tangle(seed).body);
    const optimized = optimize(module, {
      flags: FAST_FLAGS,
      validateAfterAll: true,
      verifyAfterAll: true,
      hooks: [{ after }],
      print() {},
    });
    expect(errorOf(module, optimized), `seed ${seed}`).toBeLessThan(1e-3);
  }
  expect([...changes].filter(([, count]) => count < 5)).toEqual([]);
});

test("a random position has the same bits with and without the other outputs", () => {
  for (const seed of SEEDS) {
    const module = moduleOf(tangle(seed).body);
    expect(positionAfterFast(moduleOf(tangle(seed).body.replace(/OpStore %out .*/, ""))), `seed ${seed}`).toEqual(
      positionAfterFast(module),
    );
  }
});

const FLOAT_CONTROLS = 'OpCapability FloatControls2\nOpExtension "SPV_KHR_float_controls2"';
test.each([
  ["--strict-float", () => "", ["--strict-float"]],
  ["precise", (ids: string[]) => ids.map((id) => `OpDecorate ${id} NoContraction`).join("\n"), []],
  [
    "Invariant",
    () => "OpDecorate %out Invariant\nOpMemberDecorate %PerVertex 0 Invariant",
    ["--eliminate-dead-code-aggressive"],
  ],
  [
    "FPFastMathMode",
    (ids: string[]) => [FLOAT_CONTROLS, ...ids.map((id) => `OpDecorate ${id} FPFastMathMode NSZ`)].join("\n"),
    [],
  ],
])("%s keeps the fast-math passes away", (_, declare, first) => {
  for (const seed of SEEDS.slice(0, 15)) {
    const { body, computed } = tangle(seed);
    const module = moduleOf(`${declare(computed)}\n${body}`);
    expect(optimize(module, { flags: [...first, ...FAST_FLAGS] }), `seed ${seed}`).toEqual(
      optimize(module, { flags: first }),
    );
  }
});
