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

/** A shader that carries source in each way that there is. All such text, and nothing else, holds the word "secret". */
export const SHADER_WITH_SOURCE = BRANCHING_SHADER.replace(
  "OpMemoryModel",
  `OpExtension "SPV_KHR_non_semantic_info"
%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
%vendor = OpExtInstImport "NonSemantic.Vendor.Notes"
OpMemoryModel`,
)
  .replace(
    'OpName %main "main"',
    `%file = OpString "shown.comp" ; a secret comment
%text = OpString "// secret one\nvoid main()"
%more = OpString "{ /* secret two */ }"
%macro = OpString "SECRET"
%value = OpString "secret three"
%stripped = OpString "// secret four, whose DebugSource is gone"
%note = OpString "secret five"
OpSource GLSL 450 %file "// secret six\n"
OpSourceContinued "// secret seven"
OpName %main "main"
OpModuleProcessed "define-macro KEY=secret eight"`,
  )
  .replace(
    "%main = OpFunction",
    `%uint = OpTypeInt 32 0
%one = OpConstant %uint 1
%source = OpExtInst %void %debug DebugSource %file %text
%continued = OpExtInst %void %debug DebugSourceContinued %more
%definition = OpExtInst %void %debug DebugMacroDef %file %one %macro %value
%noted = OpExtInst %void %vendor 1 %note
%main = OpFunction`,
  );
