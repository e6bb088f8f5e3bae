// Fourteen shapes of compute shader, in GLSL, whose size grows linearly with n. Each reads d[0..15] and writes d[16..255].

export interface Shape {
  readonly name: string;
  readonly summary: string;
  /** The n that gives an unoptimized module of 50 to 150 KB. */
  readonly usualSize: number;
  make(n: number): { readonly declarations?: readonly string[]; readonly body: readonly string[] };
}

const HEADER = `#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) buffer B { uint d[]; };`;

function times(count: number, line: (i: number) => string): string[] {
  return Array.from({ length: count }, (_, i) => line(i));
}

/** An odd, well-spread literal. */
function odd(i: number): string {
  return `${(Math.imul(i + 1, 0x9e3779b1) | 1) >>> 0}u`;
}

function bit(i: number): string {
  return `${1 << (i % 31)}u`;
}

/** Declares the locals v0, v1 and so on, each derived from an input. */
function loadLocals(count: number): string[] {
  return times(count, (i) => `uint v${i} = d[${i % 16}] + ${i}u;`);
}

/** Makes `count` locals observable. */
function storeLocals(count: number, first = 0): string[] {
  return times(count, (i) => `d[${16 + (i % 240)}] ${i < 240 ? "=" : "+="} v${first + i};`);
}

function withLocals(count: number, body: readonly string[]): string[] {
  return [...loadLocals(count), ...body, ...storeLocals(count)];
}

/** The name of one of `count` locals, counted round. */
function local(i: number, count = 8): string {
  return `v${i % count}`;
}

export const SHAPES: readonly Shape[] = [
  {
    name: "straight",
    summary: "one block of n arithmetic nodes, as in a material graph",
    usualSize: 500,
    make(n) {
      const node = (i: number): string =>
        `uint v${i} = (v${i - 1} * ${odd(i)} + v${i - 2 - (i % 7)}) ^ (v${i - 16} >> ${1 + (i % 15)}u);`;
      return { body: [...loadLocals(16), ...times(n, (i) => node(i + 16)), ...storeLocals(16, n)] };
    },
  },
  {
    name: "ifchain",
    summary: "n feature tests in a row that update 32 locals, as in an uber-shader",
    usualSize: 300,
    make(n) {
      const v = (i: number): string => local(i, 32);
      const test = (i: number): string =>
        `if ((${v(i)} & ${bit(i)}) != 0u) { ${v(i + 5)} += ${v(i + 11)} * ${odd(i)}; } else { ${v(i + 18)} ^= ${v(i)} >> 3u; }`;
      return { body: withLocals(32, times(n, test)) };
    },
  },
  {
    name: "returns",
    summary: "one function with n early returns",
    usualSize: 400,
    make(n) {
      const step = (i: number): string =>
        `x = x * ${odd(i)} + y; if (x < ${Math.floor(0xffffffff / (n + 1))}u) return x ^ ${i}u;`;
      return {
        declarations: ["uint pick(uint x, uint y) {", ...times(n, step), "return x; }"],
        body: ["d[16] = pick(d[0], d[1]);"],
      };
    },
  },
  {
    name: "calls",
    summary: "n calls of four helpers that return early",
    usualSize: 500,
    make(n) {
      const helper = (k: number): string => `uint h${k}(uint x, uint y) {
        if ((x & ${7 << k}u) == 0u) return y + ${odd(k)};
        if (x > y) return x - (y >> 1u);
        return x * ${odd(k + 4)} + y;
      }`;
      const call = (i: number): string => `${local(i)} = h${i % 4}(${local(i + 7)}, ${local(i)} + ${odd(i)});`;
      return { declarations: times(4, helper), body: withLocals(8, times(n, call)) };
    },
  },
  {
    name: "switch",
    summary: "a switch with n cases in a loop, as in a material interpreter",
    usualSize: 600,
    make(n) {
      const head = `for (uint i = 0u; i < 16u; i++) switch (d[i] % ${n + 1}u) {`;
      const cases = times(n, (i) => `case ${i}u: ${local(i)} = ${local(i + 3)} * ${odd(i)} + ${local(i + 5)}; break;`);
      return { body: withLocals(8, [head, ...cases, "default: v0 += 1u; break; }"]) };
    },
  },
  {
    name: "loops",
    summary: "n loops in a row, with trip counts from the input",
    usualSize: 200,
    make(n) {
      const loop = (i: number): string =>
        `for (uint i = 0u; i < (d[${i % 16}] & 7u); i++) ${local(i)} = ${local(i)} * ${odd(i)} + (${local(i + 7)} ^ i);`;
      return { body: withLocals(8, times(n, loop)) };
    },
  },
  {
    name: "unroll",
    summary: "an [[unroll]] loop of n trips, as in an ML kernel; it grows only once unrolled",
    usualSize: 500,
    make(n) {
      const step = "v0 = v0 * 31u + d[i & 15] * (v1 + uint(i)); v1 ^= v0 >> 7u;";
      return { body: withLocals(2, [`[[unroll]] for (int i = 0; i < ${n}; i++) { ${step} }`]) };
    },
  },
  {
    name: "array",
    summary: "a local struct with an array of n elements, all indexes constant",
    usualSize: 400,
    make(n) {
      const fill = times(n, (i) => `t.a[${i}] = d[${i % 16}] * ${odd(i)};`);
      const fold = times(n, (i) => `t.sum = t.sum * 31u + t.a[${n - 1 - i}];`);
      return {
        declarations: [`struct Tile { uint sum; uint a[${n}]; };`],
        body: ["Tile t;", "t.sum = 0u;", ...fill, ...fold, "d[16] = t.sum;"],
      };
    },
  },
  {
    name: "live",
    summary: "n locals, all live across n branches",
    usualSize: 250,
    make(n) {
      const branch = (i: number): string =>
        `if ((${local(i + n - 1, n)} & ${bit(i)}) != 0u) v${i} = v${i} * ${odd(i)} + ${local(i + (n >> 1), n)};`;
      return { body: withLocals(n, times(n, branch)) };
    },
  },
  {
    name: "functions",
    summary: "n small distinct functions, each called once, as in a node library",
    usualSize: 250,
    make(n) {
      const helper = (i: number): string =>
        `uint f${i}(uint x, uint y) { return (x * ${odd(i)}) ^ (y >> ${1 + (i % 15)}u); }`;
      const call = (i: number): string => `${local(i)} = f${i}(${local(i)}, ${local(i + 7)});`;
      return { declarations: times(n, helper), body: withLocals(8, times(n, call)) };
    },
  },
  {
    name: "twins",
    summary: "n functions that differ only in constants, each called twice, as from a template",
    usualSize: 100,
    make(n) {
      const helper = (i: number): string => `uint f${i}(uint x, uint y) {
        for (uint k = 0u; k < (y & 3u); k++) { x = x * ${odd(i)} + y; if (x > ${odd(i + 1)}) x ^= y >> 3u; }
        return x + ${i}u;
      }`;
      const call = (i: number): string => `${local(i)} = f${i % n}(${local(i)}, ${local(i + 1)});`;
      return { declarations: times(n, helper), body: withLocals(8, times(2 * n, call)) };
    },
  },
  {
    name: "andchain",
    summary: "n short-circuit tests in a row",
    usualSize: 300,
    make(n) {
      const tests = times(n, (i) => `ok = ok && d[${i % 16}] * ${odd(i)} > ${i}u;`);
      return { body: ["bool ok = d[0] > 0u;", ...tests, "d[16] = uint(ok);"] };
    },
  },
  {
    name: "callchain",
    summary: "calls n deep, each with a global of its own",
    usualSize: 200,
    make(n) {
      const helper = (i: number): string =>
        `uint g${i}; uint f${i + 1}(uint x) { g${i} = x * ${odd(i)}; uint r = f${i}(x ^ g${i}); return r + g${i}; }`;
      return { declarations: ["uint f0(uint x) { return x; }", ...times(n, helper)], body: [`d[16] = f${n}(d[0]);`] };
    },
  },
  {
    name: "registers",
    summary: "n locals and a switch of n cases in a loop, as in an emulator; full SSA form is quadratic",
    usualSize: 400,
    make(n) {
      const cases = times(n, (i) => `case ${i}u: v${i} += ${local(i + 1, n)}; break;`);
      return { body: withLocals(n, [`for (uint i = 0u; i < 64u; i++) switch ((i + d[0]) % ${n}u) {`, ...cases, "}"]) };
    },
  },
];

export function shaderText(shape: Shape, n: number): string {
  const { declarations = [], body } = shape.make(n);
  return [HEADER, ...declarations, "void main() {", ...body, "}", ""].join("\n");
}
