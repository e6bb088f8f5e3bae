// Running modules on lavapipe through vkrun (scripts/checks/vkrun.c), and on the interpreter with the same inputs.
import { spawnSync } from "node:child_process";
import { runIr } from "../../src/interpret/run.js";
import type { Ir } from "../../src/ir/ir.js";

const WORDS = 256;
const INPUT_WORDS = 16;
const EDGES = [0, 1, 31, 32, 255, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff];
const INPUT_SETS = 8;

/** For each file, vkrun's hashes of the buffer after each set of inputs, or why it gave none. */
export function runOnLavapipe(
  runner: string,
  files: readonly string[],
  timeoutSeconds = 20,
  inputSets = INPUT_SETS,
): Map<string, string> {
  const args = ["--inputs", String(inputSets), "--timeout", String(timeoutSeconds), ...files];
  const { stdout, stderr, status, error } = spawnSync(runner, args, { encoding: "utf8", maxBuffer: 1 << 28 });
  if (error || (status !== 0 && status !== 1)) throw new Error(`${runner} failed: ${error?.message ?? stderr}`);
  const lines = stdout.trimEnd().split("\n");
  return new Map(files.map((file, index) => [file, lines[index].slice(file.length + 2)]));
}

/** vkrun's inputs, from splitmix64. */
function inputWords(seed: number): number[] {
  let state = BigInt(seed);
  const next = (): number => {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    let z = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    return Number((z ^ (z >> 31n)) >> 32n);
  };
  return Array.from({ length: WORDS }, (_, index) => {
    if (index >= INPUT_WORDS) return 0;
    const [kind, value] = [next() % 10, next()];
    return kind < 4 ? value % 9 : kind < 6 ? EDGES[value % EDGES.length] : value;
  });
}

/** FNV-1a, as vkrun prints it. */
function hashWords(words: readonly number[]): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new Uint8Array(Uint32Array.from(words).buffer)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}

/** What vkrun should print for a module that writes integers to its buffer. */
export function runOnInterpreter(ir: Ir): string {
  const hashes = Array.from({ length: INPUT_SETS }, (_, seed) => {
    const words = inputWords(seed);
    const result = runIr(ir, { inputs: { workgroups: [1], values: { "set 0 binding 0": [...words] } } });
    if (result.status !== "finished") throw new Error(`input ${seed}: ${result.reason}`);
    for (const { offset, value } of result.outputs["set 0 binding 0"] ?? []) {
      if (!Number.isInteger(value)) throw new Error(`input ${seed}: offset ${offset} is ${value ?? "undefined"}`);
      words[offset / 4] = Number(value);
    }
    return hashWords(words);
  });
  return hashes.join(" ");
}
