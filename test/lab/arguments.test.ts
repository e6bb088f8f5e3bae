import { expect, test } from "vitest";
import * as lab from "../../src/index.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const bytes = lab.assemble(BRANCHING_SHADER);
const module = { name: "a", bytes };
const steps = lab.passes("ccp");

test.each<[string, () => unknown]>([
  ['did you mean run("-O")?', () => new lab.Workbench(bytes).run(["-O"])],
  ["pipeline[0] must be a step", () => new lab.Workbench(bytes).run(["ccp"])],
  ["hooks[0] must be", () => new lab.Workbench(bytes).run("-O", { strictFloat: true })],
  ["did you mean strictFloat?", () => new lab.Workbench(bytes, { strictfloat: true })],
  ['has no "verifyAfterAll"', () => new lab.Workbench(bytes, { verifyAfterAll: true })],
  ["an Ir from loadModule", () => new lab.Workbench(bytes).restore(bytes)],
  ["parseFlags(flags).pipeline", () => new lab.Evaluator().measure(module, "-O")],
  ["as { name, bytes }", () => new lab.Evaluator().measure(bytes, steps)],
  ["no pass called --cpp", () => new lab.Evaluator().measure(module, lab.passes("cpp"))],
  ["such as BYTES", () => new lab.Evaluator({ objective: "bytes" })],
  ["objective(name, score)", () => lab.search([module], { objective: () => 1 })],
  ["did you mean trials?", () => lab.search([module], { trails: 3 })],
  ['has no "strictFloat"', () => lab.search([module], { strictFloat: true })],
  ["did you mean strictFloat?", () => lab.search([module], { options: { strictfloat: true } })],
  ["passes[0] must be a step", () => lab.search([module], { passes: ["ccp"] })],
  ["starts[0] must be an object", () => lab.search([module], { starts: ["-O"] })],
  ["an array of { name, bytes }", () => lab.search(module)],
  ["broken: ", () => lab.search([{ name: "broken", bytes: "OpNothing" }])],
  ["parseFlags(flags).pipeline", () => lab.ablate([module], "-O")],
  ["ablate needs a module", () => lab.ablate([], steps)],
  ["did you mean samples?", () => lab.measureCosts([module], { sample: 3 })],
  ["pipelines[0] must be an object", () => lab.comparePipelines([module], ["-O", "-Os"])],
  ['has no "flags"', () => lab.reduce(bytes, { flags: "-O" })],
  ["an Ir from loadModule", () => lab.recordReport(bytes, steps)],
  ["parseFlags(flags).pipeline", () => lab.recordReport(lab.loadModule(bytes), "-O")],
  ["viewerScript must be a string", () => lab.reportPage(lab.recordReport(lab.loadModule(bytes), steps))],
  ["the edited pipeline[1] must be a step", () => lab.editPipeline(steps, (draft) => draft.push("--ccp"))],
  ["an Ir from loadModule", () => lab.metricsOf(bytes)],
  ["score must be a function", () => lab.objective("mine")],
  ["seed must be a whole number", () => lab.generateModule("seven")],
  ["spread it", () => lab.passes(["ccp"])],
  ['did you mean "ccp"?', () => lab.passes("--ccp")],
])("a wrong call throws: %s", (message, call) => {
  expect(call).toThrow(lab.SpirvError);
  expect(call).toThrow(message);
});

test("a module may be text or an ArrayBuffer", () => {
  const [evaluator, { pipeline }] = [new lab.Evaluator(), lab.parseFlags("-O")];
  const sizes = [BRANCHING_SHADER, bytes.slice().buffer].map(
    (each) => evaluator.measure({ name: "a", bytes: each }, pipeline).bytes,
  );
  expect(sizes).toEqual([0, 1].map(() => lab.optimize(bytes, { pipeline }).length));
});

test("a workbench leaves out the passes that it is told to skip", () => {
  expect(new lab.Workbench(bytes).run("--eliminate-dead-branches --skip-pass=eliminate-dead-branches")).toBe(false);
});
