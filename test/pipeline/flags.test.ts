import { expect, test } from "vitest";
import { builtInPasses } from "../../src/passes/registry.js";
import { configText, pipelineFlags } from "../../src/pipeline/config-text.js";
import { parseFlags } from "../../src/pipeline/flags.js";
import { converge, passes, repeat, untilFixedPoint } from "../../src/pipeline/pipeline.js";
import { recipeFor } from "../../src/pipeline/recipes.js";
import { refusalOf } from "../support/modules.js";

test("passes and recipes keep their order and their repeats", () => {
  const { pipeline } = parseFlags(["--merge-return", "--O", "--merge-return", "--outline-regions=3"]);
  const recipe = recipeFor("-O")?.pipeline ?? [];
  expect(pipeline).toEqual([...passes("merge-return"), ...recipe, ...passes("merge-return", "outline-regions=3")]);
});

test("every pass is a flag, and takes its example argument", () => {
  const names = builtInPasses.all().map(({ name, argument }) => (argument ? `${name}=${argument.example}` : name));
  expect(parseFlags(names.map((name) => `--${name}`)).pipeline).toEqual(passes(...names));
});

test("a required argument may follow after a space, but an optional one may not", () => {
  expect(parseFlags(["--switch-descriptorset", "0:1"]).pipeline).toEqual(passes("switch-descriptorset=0:1"));
  expect(refusalOf(() => parseFlags(["--outline-regions", "3"]))[0].message).toMatch(/expected a flag/);
});

test("options become settings", () => {
  const flags = "--target-env vulkan1.2 --strict-float --max-id-bound=0x400000 --pass-limit=3 --scalar-block-layout";
  expect(parseFlags(flags).settings).toEqual({
    targetEnv: "vulkan1.2",
    strictFloat: true,
    limits: { idBound: 0x400000 },
    passLimit: 3,
    scalarBlockLayout: true,
  });
});

test("configuration text may have a byte order mark, comments, CRLF, quotes and stray spaces", () => {
  const text = "\ufeff# it's mine\r\n  --merge-blocks \t--cfg-cleanup # why\r\n\r\n--switch-descriptorset '0:1'";
  expect(parseFlags(text).pipeline).toEqual(passes("merge-blocks", "cfg-cleanup", "switch-descriptorset=0:1"));
});

test("a pipeline with groups survives being saved", () => {
  const inner = [untilFixedPoint(passes("merge-blocks"), 4), converge(passes("convert-to-sampled-image=0:1 2:3"))];
  const pipeline = [...passes("merge-return"), repeat(2, inner)];
  const text = configText(pipeline, ["found by\na search"]);
  expect(text).toMatch(
    /^# spirv-ts-opt pipeline, format 1\n# found by\n# a search\n--merge-return\n--repeat=2\n {2}--f/,
  );
  expect(parseFlags(text).pipeline).toEqual(pipeline);
  expect(parseFlags(pipelineFlags(pipeline)).pipeline).toEqual(pipeline);
});

test.each<[string, RegExp]>([
  ["--merge-retrun", /did you mean --merge-return\?/],
  ["-merge-return", /did you mean --merge-return\?/],
  ["merge-return", /did you mean --merge-return\?/],
  ["--validate-after", /did you mean --validate-after-all\?/],
  ["--merge-return=1", /takes no argument/],
  ["--strict-float=no", /takes no argument/],
  ["--outline-region --merge-return", /needs an argument/],
  ["--pass-limit=many", /whole number/],
  ["--target-env=vulkan9", /unknown target environment/],
  ["--repeat=2 --merge-return", /no matching --end/],
  ["--end", /no group/],
  ["--repeat=1000 --repeat=1000 --repeat=2 --merge-return --end --end --end", /more than 1000000 passes/],
  ["--fixed-point ".repeat(17), /nested at most/],
  ['--switch-descriptorset "0:1', /quote is not closed/],
  ["-Oconfig=other", /only on the command line/],
  ["--load-pass=mine.js", /unknown flag/],
  ["# spirv-ts-opt pipeline, format 2", /newer/],
])("%s is refused", (text, message) => {
  expect(refusalOf(() => parseFlags(text))[0].message).toMatch(message);
});

test("a mistake in a configuration file is given by file and line", () => {
  const readConfig = (): string => "--merge-return\n\n--merge-block\n";
  expect(refusalOf(() => parseFlags(["-Oconfig=a.cfg"], { readConfig }))[0].message).toMatch(/^a\.cfg:3: unknown flag/);
});
