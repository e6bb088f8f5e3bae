import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { validate } from "../../src/api.js";
import { loadModule } from "../../src/format/read-module.js";
import { compareStages } from "../../src/interpret/linked-stages.js";
import { optimizeStages } from "../../src/optimize-stages.js";
import { StorageClass } from "../../src/spirv/enums.js";
import { trafficOf } from "../../src/stages/link.js";
import { typeText } from "../../src/stages/matching.js";
import { stagesOf } from "../../src/stages/order.js";
import { varyingsOf } from "../../src/stages/varyings.js";

const FOLDER = "test/stages/shaders";

/** The compiled stages of one of the pipelines in test/stages/shaders. */
export function pipeline(name: string): Uint8Array[] {
  const files = readdirSync(FOLDER).filter((file) => file.startsWith(`${name}.`) && file.endsWith(".spv"));
  return files.sort().map((file) => readFileSync(`${FOLDER}/${file}`));
}

function opened(modules) {
  const irs = modules.map((module) => loadModule(module));
  const stages = stagesOf(irs, []);
  trafficOf(irs, stages);
  return stages.map((stage) => ({ ...stage, ir: irs[stage.module] }));
}

/** The verdict on each stage, when each is fed by those before it. */
export function verdicts(before, after, strictFloat = false): string[] {
  return compareStages(opened(before), opened(after), strictFloat).map(({ verdict }) => verdict);
}

/** The outputs of each stage but the last, as "location.component type". */
export function interfacesOf(modules): string[][] {
  return opened(modules)
    .slice(0, -1)
    .map((stage) =>
      varyingsOf(stage.ir, stage, StorageClass.Output)
        .sort((a, b) => a.root.location - b.root.location)
        .map(
          ({ root }) =>
            `${root.location}${root.component ? `.${root.component}` : ""} ${typeText(stage.ir, root.type)}`,
        ),
    );
}

/** Links some stages. The results must be valid, match one another and behave as before. */
export function linked(modules, options = {}): Uint8Array[] {
  const results = optimizeStages(modules, options);
  for (const result of results) expect(validate(result, { targetEnv: "vulkan1.3" }).diagnostics).toEqual([]);
  expect(new Set(verdicts(modules, results, options.strictFloat))).toEqual(new Set(["same"]));
  return results;
}
