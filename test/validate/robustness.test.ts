import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { validate } from "../../src/api.js";
import { readModule } from "../../src/format/read-module.js";
import { Random } from "../../src/spirv/random.js";
import { listingOf } from "../support/mutants/listing.js";
import { mutate } from "../support/mutants/mutations.js";
import { moduleText, snippet } from "./cases/case.js";

const names = readdirSync(new URL("modules", import.meta.url)).map((file) => file.replace(".spvasm", ""));

test.each(names)("every mutant of %s gets a verdict, and each fault a message", (name) => {
  const listing = listingOf(readModule(moduleText(name)).bytes);
  const random = new Random(1);
  const verdicts = new Set<boolean>();
  for (let i = 0; i < 60; i++) {
    const { valid, diagnostics } = validate(mutate(listing, random).bytes, {
      targetEnv: i % 2 ? "vulkan1.3" : "spv1.6",
    });
    for (const { message } of diagnostics) expect(message).not.toMatch(/\bundefined\b|NaN\b|\[object/);
    verdicts.add(valid);
  }
  expect(verdicts.size).toBe(2);
});

const repeat = (count: number, text: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => text(i)).join("");

test("nesting as deep as the limit needs no deep stack", () => {
  const nest = (depth: number): string =>
    repeat(depth, (i) => `OpSelectionMerge %m${i} None; OpBranchConditional %c %a${i} %m${i}; a${i}:`) +
    repeat(depth, (i) => `OpBranch %m${depth - 1 - i}; m${depth - 1 - i}:`);
  const codesAt = (depth: number): string[] =>
    validate(snippet("", "", nest(depth)).text).diagnostics.map(({ code }) => code);
  expect(codesAt(1023)).toEqual([]);
  expect(codesAt(1024)).toEqual(["limit/nesting-depth"]);
});
