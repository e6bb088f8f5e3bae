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
  "legality",
  "validate",
  "interpret",
  "passes",
  "stages",
  "pipeline",
  "lab",
  "cli",
];
const source = fileURLToPath(new URL("../src", import.meta.url));
const layerOf = (file: string) => LAYERS.indexOf(file.split(sep)[0]);

const files = (readdirSync(source, { recursive: true }) as string[]).filter((file) => file.endsWith(".ts"));
const imports = files.flatMap((file) =>
  [...readFileSync(join(source, file), "utf8").matchAll(/(?:from |import\(|^import )"([^"]+)"/gm)].map(([, name]) => ({
    file,
    target: name.startsWith(".") ? relative(source, join(source, dirname(file), name)) : name,
  })),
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

test("passes reach operands by name", () => {
  const byNumber = /\bir\.(operands?|literal|blockOperand|setOperand|setLiteral)\(([^()]|\([^()]*\))*?, \d+[,)]/g;
  const passes = files.filter((file) => file.startsWith("passes") || file.startsWith("legality"));
  expect(passes.length).toBeGreaterThan(100);
  expect(passes.flatMap((file) => readFileSync(join(source, file), "utf8").match(byNumber) ?? [])).toEqual([]);
});

test.each(["ir", "interpret", "stages"])("src/%s has no circle of imports", (folder) => {
  // Taking away the files that import nothing that is left empties a graph without circles.
  let left = imports.filter(({ file }) => file.startsWith(folder + sep));
  for (let size = 0; size !== left.length; ) {
    size = left.length;
    const importers = new Set(left.map(({ file }) => file.replace(/ts$/, "js")));
    left = left.filter(({ target }) => importers.has(target));
  }
  expect(left).toEqual([]);
});
