import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { embeddedModules } from "./embedded.js";
import type { Source } from "./sources.js";

export interface FoundModule {
  readonly name: string;
  readonly bytes: Buffer;
}

/** GLSL's #include, and Blender's #pragma BLENDER_REQUIRE. */
const INCLUDE = /^[ \t]*#(?:include [<"]|pragma \w+_REQUIRE\()([\w.]+).*/gm;

export function shortHash(data: string | Buffer, digits: number): string {
  return createHash("sha256").update(data).digest("hex").slice(0, digits);
}

/** The modules of a package. `temporary` is a path for the compilers to write to. */
export function modulesOf(
  source: Source,
  files: ReadonlyMap<string, Buffer>,
  temporary: string,
): Iterable<FoundModule> {
  const sorted = new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)));
  return source.builds ? compiledModules(source, sorted, temporary) : storedModules(sorted, temporary);
}

/** Undefined if the tool refuses the text. */
function translate([program, ...args]: readonly string[], text: string, output: string): Buffer | undefined {
  const { status } = spawnSync(program, [...args, "-o", output], { input: text });
  return status === 0 ? readFileSync(output) : undefined;
}

function* storedModules(files: ReadonlyMap<string, Buffer>, temporary: string): Generator<FoundModule> {
  const assembler = ["spirv-as", "--target-env", "spv1.0", "--preserve-numeric-ids", "-"];
  for (const [name, data] of files) {
    const assembled = name.includes(".asm.") && translate(assembler, data.toString(), temporary);
    if (assembled) yield { name: name.replace(".asm", ""), bytes: assembled };
    const stem = name.replace(/\.(so|spv|bin).*/, "");
    for (const bytes of embeddedModules(data)) yield { name: `${stem}-${shortHash(bytes, 8)}`, bytes };
  }
}

function* compiledModules(
  source: Source,
  files: ReadonlyMap<string, Buffer>,
  temporary: string,
): Generator<FoundModule> {
  const { builds = [], edits = [], wrap = (shader: string) => shader } = source;
  const texts = new Map([...files].map(([name, data]) => [name, data.toString("latin1").replace(/\P{ASCII}/gu, "")]));
  for (const build of builds) {
    const macros = build.macros?.trim().split(/\s+/) ?? [];
    const definitions = macros.map((macro) => `-D${macro}`);
    const compiler = ["glslangValidator", "-V", "-R", "--amb", "--aml", "--stdin", "-S", build.stage, ...definitions];
    for (const [name, shader] of texts) {
      if (!build.files.test(name)) continue;
      const whole = withIncludes(wrap(shader), texts, new Set());
      const edited = edits.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), whole);
      const bytes = translate(compiler, `${edited}\n`, temporary);
      if (bytes) yield { name: `${name.split(".")[0]}-${shortHash(macros.join(" "), 4)}.${build.stage}`, bytes };
    }
  }
}

/** Expands includes by base name, each at most once. */
function withIncludes(text: string, texts: ReadonlyMap<string, string>, seen: Set<string>): string {
  return text.replace(INCLUDE, (_, name: string) => {
    if (seen.has(name)) return "";
    seen.add(name);
    return `${withIncludes(texts.get(name) ?? "", texts, seen)}\n`;
  });
}
