import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { passReference } from "../../scripts/pass-reference.js";
import { optimize } from "../../src/api.js";
import { parseOptArguments } from "../../src/cli/opt-arguments.js";
import { builtInPasses } from "../../src/passes/registry.js";
import type { Hook } from "../../src/pipeline/runner.js";
import { workspace } from "../support/commands.js";
import { fixturesIn } from "../support/fixture.js";
import { OTHER_FLAGS, PASS_FLAGS } from "../support/spirv-opt-flags.js";

test("every flag of spirv-opt is accepted", () => {
  const config = workspace({ "passes.cfg": "--merge-blocks" }).path("passes.cfg");
  const flags = [...PASS_FLAGS, ...OTHER_FLAGS];
  expect(new Set(flags).size).toBe(105);
  const refused = flags.filter((flag) => {
    try {
      parseOptArguments(
        flag.split(" ").map((word) => word.replace("passes.cfg", config)),
        [],
      );
      return false;
    } catch {
      return true;
    }
  });
  expect(refused).toEqual([]);
});

test("every pass changes a fixture that names it", () => {
  const unproven = new Set(builtInPasses.all().map((pass) => pass.name));
  for (const { text, flags, env, refused } of fixturesIn(fileURLToPath(new URL(".", import.meta.url)))) {
    const named = flags.map((flag) => flag.slice(2).split("=")[0]);
    if (refused || !named.some((name) => unproven.has(name))) continue;
    const after: Hook["after"] = ({ pass }, changed) => {
      if (changed && named.includes(pass.name)) unproven.delete(pass.name);
    };
    optimize(text, { flags, targetEnv: env, skipValidation: true, hooks: [{ after }] });
  }
  expect([...unproven]).toEqual([]);
});

test("docs/passes.md is current: run scripts/generate-pass-reference.ts", () => {
  expect(readFileSync(new URL("../../docs/passes.md", import.meta.url), "utf8")).toBe(passReference());
});
