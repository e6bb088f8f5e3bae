import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { disassemble, optimize, validate } from "../../src/api.js";
import { assembleText } from "../../src/format/assemble.js";
import { wordsToBytes } from "../../src/format/binary.js";
import { parseFlags } from "../../src/pipeline/flags.js";
import { targetEnv } from "../../src/spirv/target-env.js";
import { type Fixture, fixturesIn } from "../support/fixture.js";
import { expectNoNewForms } from "../support/forms.js";

/** The output as text, with the fixture's own names for the ids that survive. */
function listing(output: Uint8Array, names: ReadonlyMap<number, string>): string {
  const text = disassemble(output, { rawIds: true, indent: false, header: false });
  return text.replace(/%(\d+)/g, (id, number) => (names.has(Number(number)) ? `%${names.get(Number(number))}` : id));
}

function checkShape(fixture: Fixture, text: string): void {
  let rest = text;
  for (const pattern of fixture.checks) {
    const match = new RegExp(pattern, "m").exec(rest);
    expect(match, `check: ${pattern}\n${text}`).not.toBeNull();
    rest = rest.slice(match.index + match[0].length);
  }
  for (const pattern of fixture.absent) expect(text).not.toMatch(new RegExp(pattern, "m"));
  for (const [opcode, relation, wanted] of fixture.counts) {
    const found = expect(text.match(new RegExp(`\\b${opcode}\\b`, "g"))?.length ?? 0, `count: ${opcode}\n${text}`);
    if (relation === "==") found.toBe(Number(wanted));
    else if (relation === "<=") found.toBeLessThanOrEqual(Number(wanted));
    else found.toBeGreaterThanOrEqual(Number(wanted));
  }
}

for (const fixture of fixturesIn(fileURLToPath(new URL("fixtures", import.meta.url)))) {
  test(fixture.name, () => {
    const { flags, env, checks, absent, counts, unchanged, refused } = fixture;
    expect(checks.length + absent.length + counts.length > 0 || unchanged || refused, "it checks nothing").toBeTruthy();
    const run = () =>
      optimize(fixture.text, { flags, targetEnv: env, validateAfterAll: true, verifyAfterAll: true, print() {} });
    if (refused) {
      expect(run).toThrow(new RegExp(refused, "i"));
      return;
    }
    const { words, names } = assembleText(fixture.text, targetEnv(env).spirvVersion, true);
    const output = run();
    expect(validate(output, { ...parseFlags(flags).settings, targetEnv: env }).diagnostics).toEqual([]);
    if (unchanged) expect(disassemble(output)).toBe(disassemble(wordsToBytes(words)));
    checkShape(fixture, listing(output, names));
    expectNoNewForms(wordsToBytes(words), parseFlags(flags).pipeline);
  });
}

// These fixtures are what the legalization passes are for: invalid before, and valid after.
for (const fixture of fixturesIn(fileURLToPath(new URL("illegal", import.meta.url)))) {
  test(`illegal/${fixture.name}`, () => {
    const { text, flags, env } = fixture;
    expect(validate(text, { targetEnv: env }).valid).toBe(false);
    const output = optimize(text, { flags, targetEnv: env, skipValidation: true });
    expect(validate(output, { targetEnv: env }).diagnostics).toEqual([]);
    checkShape(fixture, listing(output, assembleText(text, targetEnv(env).spirvVersion, true).names));
  });
}
