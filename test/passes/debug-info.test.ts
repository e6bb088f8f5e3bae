import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { disassemble, optimize, validate } from "../../src/api.js";
import { codeListing } from "../support/code-listing.js";

// test/shaders/debug.comp, built with `glslang -V -gVS` and disassembled.
const module = readFileSync(new URL("../shaders/debug.spvasm", import.meta.url), "utf8");
const strip = "--strip-debug --strip-nonsemantic";

test.each(["-O", "-Os", "--merge-return --ssa-rewrite --if-conversion"])(
  "debug information does not change %s",
  (flags) => {
    const optimized = optimize(module, { flags });
    expect(validate(optimized, { targetEnv: "vulkan1.1" }).diagnostics).toEqual([]);
    expect(codeListing(optimize(optimized, { flags: strip }))).toEqual(
      codeListing(optimize(module, { flags: `${strip} ${flags}` })),
    );
  },
);

test("inlined code has a chain of call sites, and promoted variables have values", () => {
  const text = disassemble(optimize(module, { flags: "-O" }));
  expect(text).toMatch(/DebugInlinedAt %\w+ %\w+ %\w+\n/);
  expect(text).not.toContain("DebugDeclare");
  for (const name of ["doubled", "pair", "total"]) {
    const [, string] = text.match(new RegExp(`(%\\w+) = OpString "${name}"`));
    const [, local] = text.match(new RegExp(`(%\\w+) = .* DebugLocalVariable ${string} `));
    expect(text).toContain(`DebugValue ${local} `);
  }
});

test("stripping leaves no trace of the debug set", () => {
  expect(disassemble(optimize(module, { flags: `-O ${strip}` }))).not.toMatch(/Debug|OpString|OpLine|OpUndef/);
});
