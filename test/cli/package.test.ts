// The package as a user's tools see it.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { disassemble } from "../../src/api.js";
import { workspace } from "../support/commands.js";
import { BRANCHING_SHADER } from "../support/modules.js";

function withPackage(files: Record<string, string>) {
  const space = workspace({ "package.json": '{ "type": "module" }', "a.spvasm": BRANCHING_SHADER, ...files });
  mkdirSync(space.path("node_modules"));
  symlinkSync(resolve("."), space.path("node_modules/spirv-ts-opt"), "junction");
  return space;
}

function bundleOf(name: string): string {
  const { path } = withPackage({ "entry.js": `export { ${name} } from "spirv-ts-opt";` });
  const options = { bundle: true, format: "esm", write: false, logLevel: "error" } as const;
  return buildSync({ ...options, entryPoints: [path("entry.js")] }).outputFiles[0].text;
}

test("a bundle that imports only disassemble holds no passes and no validator, and works", async () => {
  const sources = (bundle: string) => /eliminate-dead-branches|class Validation|Validation = class|immer/.test(bundle);
  expect(sources(bundleOf("optimize"))).toBe(true);
  const bundle = bundleOf("disassemble");
  expect(sources(bundle)).toBe(false);
  expect(bundle).not.toMatch(/functionPass|modulePass|VUID|dominat/);
  const bundled = await import(`data:text/javascript;base64,${Buffer.from(bundle).toString("base64")}`);
  const bytes = readFileSync("bench/shaders/skinning.vert.spv");
  expect(bundled.disassemble(bytes)).toBe(disassemble(bytes));
});

const MARK = `import { type Fn, functionPass, type Ir } from "spirv-ts-opt";
export const mark = functionPass({ name: "mark", summary: "" }, (ir: Ir, fn: Fn) => ir.names.add(fn, "marked"));`;

test("--load-pass takes TypeScript where Node does, and elsewhere gives a command that makes it loadable", () => {
  const { run, shell } = withPackage({ "mark.ts": MARK });
  let result = run("opt", "--load-pass mark.ts --mark --emit=text a.spvasm");
  if (!process.features.typescript) {
    expect([result.status, result.stderr]).toEqual([1, expect.stringContaining("use Node 22.18 or later")]);
    expect(
      shell(`"${resolve("node_modules/.bin/esbuild")}" ${/"npx esbuild (.*?)"/.exec(result.stderr)[1]}`).status,
    ).toBe(0);
    result = run("opt", "--load-pass mark.mjs --mark --emit=text a.spvasm");
  }
  expect(result.stdout.toString()).toContain('"marked"');
});

test("a pass file that cannot find the package is told what to do", () => {
  const { run } = workspace({ "pass.mjs": 'import "spirv-ts-opt";', "a.spvasm": BRANCHING_SHADER });
  expect(run("opt", "--load-pass pass.mjs a.spvasm").stderr).toContain("not installed beside it");
});
