import { expect, test } from "vitest";
import { type OptimizeOptions, optimize } from "../../src/api.js";
import { generateModule } from "../../src/lab/generate/generate.js";
import { parseFlags } from "../../src/pipeline/flags.js";
import { settingFlags } from "../../src/pipeline/settings.js";
import type { Verification } from "../../src/pipeline/verify-hook.js";
import { compute } from "../interpret/shaders.js";
import { refusalOf } from "../support/modules.js";
import { WRONG_PASSES } from "../support/wrong-passes.js";

function verify(module: Uint8Array | string, flags: string, options: OptimizeOptions = {}) {
  const seen = { verification: undefined as Verification | undefined, warnings: [] as string[] };
  optimize(module, {
    flags: `--verify-after-all ${flags}`,
    passes: WRONG_PASSES,
    onVerified: (verification) => Object.assign(seen, { verification }),
    onWarning: ({ message }) => seen.warnings.push(message),
    ...options,
  });
  return seen;
}

test("the first pass to alter behaviour is named", () => {
  const [{ code, message }] = refusalOf(() =>
    verify(generateModule(1), "--ssa-rewrite --ccp --subtract-for-add --subtract-for-add"),
  );
  expect(code).toBe("pipeline/different-after-pass");
  expect(message).toMatch(/after pass 3 \(--subtract-for-add\): .*set 0 binding 0, offset \d+ was \d+ and is now \d+/);
});

test("a pass limit stops short of the wrong pass, and only changes are counted", () => {
  const { verification, warnings } = verify(
    generateModule(1),
    "--pass-limit=2 --ssa-rewrite --ssa-rewrite --subtract-for-add",
  );
  expect(verification).toMatchObject({ checked: 1, notChecked: [] });
  expect(warnings).toEqual([]);
});

test("what cannot be run is reported as not checked", () => {
  const { verification, warnings } = verify(compute("%sum = OpIAdd %uint %x %y\nOpUnreachable"), "--subtract-for-add");
  expect(verification?.checked).toBe(0);
  expect(warnings).toEqual([expect.stringMatching(/^not checked: pass 1 .*OpUnreachable/)]);
});

test("a pass that is meant to change behaviour is not checked, but those after it are", () => {
  const module = compute(
    "OpDecorate %n SpecId 0\n%n = OpSpecConstant %uint 3\n%sum = OpIAdd %uint %n %n\nOpStore %out %sum",
  );
  expect(verify(module, "--freeze-spec-const").warnings).toEqual([expect.stringContaining("meant to change")]);
  expect(() => verify(module, "--freeze-spec-const --subtract-for-add")).toThrow(/after pass 2/);
});

test("given inputs reach what seeds do not", () => {
  const module = compute(`
    %magic = OpConstant %uint ${12345 ** 2}
    %square = OpIMul %uint %x %x
    %hit = OpIEqual %bool %square %magic
    %sum = OpIAdd %uint %u1 %u1
    %r = OpSelect %uint %hit %sum %u0
    OpStore %out %r`);
  expect(verify(module, "--subtract-for-add").verification?.checked).toBe(1);
  const verifyInputs = { values: { "set 0 binding 0": [12345] } };
  expect(() => verify(module, "--subtract-for-add", { verifyInputs })).toThrow(/was 2 and is now 0/);
});

test("settings turn back into their flags", () => {
  const flags = [
    "--target-env=vulkan1.2",
    "--scalar-block-layout",
    "--max-id-bound=99",
    "--strict-float",
    "--pass-limit=0",
  ];
  expect(settingFlags(parseFlags(flags).settings)).toEqual(flags);
});
