import { readFileSync } from "node:fs";
import type { Subject } from "../../src/lab/evaluator.js";
import { BRANCHING_SHADER } from "./modules.js";

export const SAMPLE_PATH = "bench/shaders/lighting.frag.spv";

/** One of the benchmarks' own shaders. */
export function bundled(name: "lighting.frag" | "raymarch.frag" | "skinning.vert" | "particles.comp"): Subject {
  return { name, bytes: readFileSync(`bench/shaders/${name}.spv`) };
}

/** It would be markup in a page, an escape in a graph, and a formula in a spreadsheet. */
export const HOSTILE_NAME = '=</script><!--<img src=x onerror=alert(1)>"]\\N&lt;';

/** A shader whose function has this name, as does one of its blocks. The entry point's name differs. */
export function shaderNamed(name: string): string {
  const literal = `"${name.replace(/["\\]/g, "\\$&")}"`;
  return BRANCHING_SHADER.replace('OpName %main "main"', `OpName %main ${literal}\nOpName %then ${literal}`)
    .replaceAll("%main", "%90")
    .replaceAll("%then", "%91");
}

/** The merge block uses a value that only one branch defines. */
export const INVALID_SHADER = BRANCHING_SHADER.replace(
  "%then = OpLabel",
  "%then = OpLabel\n%value = OpLogicalNot %bool %true",
).replace("OpReturn", "%use = OpLogicalNot %bool %value\nOpReturn");
