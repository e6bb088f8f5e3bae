import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

/** Each folder may import only from itself and those before it. The files directly in src are the library's face. */
const LAYERS = [
  "spirv",
  "ir",
  "format",
  "analysis",
  "eval",
  "validate",
  "interpret",
  "passes",
  "pipeline",
  "lab",
  "cli",
];
const source = fileURLToPath(new URL("../src", import.meta.url));
const layerOf = (file: string) => LAYERS.indexOf(file.split(sep)[0]);

const imports = (readdirSync(source, { recursive: true }) as string[])
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) =>
    [...readFileSync(join(source, file), "utf8").matchAll(/(?:from |import\(|^import )"([^"]+)"/gm)].map(
      ([, name]) => ({
        file,
        target: name.startsWith(".") ? relative(source, join(source, dirname(file), name)) : name,
      }),
    ),
  );

test("imports point only toward earlier layers", () => {
  expect(imports.length).toBeGreaterThan(100);
  const rank = (file: string) => (layerOf(file) >= 0 ? layerOf(file) : LAYERS.indexOf("lab"));
  const isLocal = (target: string) => target.endsWith(".js") && target !== "version.js";
  expect(imports.filter(({ file, target }) => isLocal(target) && rank(target) > rank(file))).toEqual([]);
});

test("only the command line imports Node's modules", () => {
  expect(imports.filter(({ file, target }) => target.startsWith("node:") && !file.startsWith("cli"))).toEqual([]);
});
