// Holds that every diagnostic code in src is produced by a test. It reads files and runs the validator's tables itself,
// so it does not depend on which other tests run, or in what order.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { validate } from "../../src/api.js";
import { assembleSnippet } from "../support/snippets/snippet.js";
import { edited } from "../validate/environment/case.js";
import { CASES } from "../validate/environment/cases.js";

const ADVICE = `No test produces these diagnostic codes. For each, add one row that does:
  - a rule of the validator: an edit in test/validate/environment/*-cases.ts, or a case in test/validate/cases;
  - anything else in the library: a row in test/diagnostics/library-codes.test.ts;
  - a command: a row in test/cli/diagnostic-codes.test.ts.
Any other test that expects the code, spelled out in full, counts too.
A string of the form "a/b" that is no code goes into NOT_CODES in this file`;

const NOT_CODES =
  /^(application|text|image)\/(json|html|css|plain|javascript|svg|png)|^(family\/rule|ns\/instruction)$/;
/** The codes that are put together, by the start of their template. */
const COMPOSED: Readonly<Record<string, readonly string[]>> = {
  "io/${": ["io/read", "io/write"],
  "limit/${": ["limit/faults", "limit/warnings"],
  "operand/${": ["operand/malformed", "operand/unknown"],
};
const THIS_FILE = fileURLToPath(import.meta.url);

/** The lines of the TypeScript files in a folder, without comments and imports. */
function linesUnder(folder: string): string[] {
  const root = fileURLToPath(new URL(folder, import.meta.url));
  return readdirSync(root, { recursive: true, encoding: "utf8" })
    .map((name) => join(root, name))
    .filter((path) => path.endsWith(".ts") && path !== THIS_FILE)
    .flatMap((path) => readFileSync(path, "utf8").split("\n"))
    .filter((line) => !/^\s*(\/\/|\/?\*)|\bfrom "|\bimport[ (]/.test(line));
}

function codesInSource(): string[] {
  const text = linesUnder("../../src").join("\n");
  const whole = [...text.matchAll(/"([a-z][a-z-]*\/[a-z][a-z\d-]*)"/g)].map(([, code]) => code);
  const families = new Set(whole.map((code) => code.split("/")[0]));
  const composed = [...text.matchAll(/`(([a-z-]+)\/\$\{)/g)].flatMap(([, start, family]) =>
    families.has(family) ? (COMPOSED[start] ?? `${start}...}, whose codes COMPOSED must list`) : [],
  );
  return [...new Set([...whole, ...composed])].filter((code) => !NOT_CODES.test(code)).sort();
}

function codesExpectedByName(): string[] {
  const lines = linesUnder("..").filter((line) => !line.includes(".not."));
  return lines.flatMap((line) =>
    [...line.matchAll(/["[]([a-z-]+\\?\/[a-z\d-]+)\\?["\]]/g)].map(([, code]) => code.replace("\\", "")),
  );
}

/** Many of these expect a VUID instead of naming their code. */
function codesOfEnvironmentCases(): string[] {
  return Object.values(CASES)
    .flat()
    .flatMap(({ valid, options, edits }) =>
      edits.flatMap((edit) =>
        validate(assembleSnippet(edited(valid, edit), options.targetEnv), options)
          .diagnostics.filter(({ vuid }) => vuid?.includes(edit[2]))
          .map(({ code }) => code),
      ),
    );
}

test("every diagnostic code is produced by a test", () => {
  const codes = codesInSource();
  const produced = new Set([...codesExpectedByName(), ...codesOfEnvironmentCases()]);
  expect(codes.length).toBeGreaterThan(300);
  expect(
    codes.filter((code) => !produced.has(code)),
    ADVICE,
  ).toEqual([]);
});
