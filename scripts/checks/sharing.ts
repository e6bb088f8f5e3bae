// A search that shares work must score each order on the very bytes that the optimizer gives for it.
// usage: node scripts/run.mjs scripts/checks/sharing.ts FILE_OR_FOLDER...   (TRIALS=n for other than 30)
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { optimize } from "../../src/api.js";
import { objective } from "../../src/lab/objectives.js";
import { search } from "../../src/lab/search/search.js";
import type { Trial } from "../../src/lab/search/trial.js";
import { configText, pipelineFlags } from "../../src/pipeline/config-text.js";
import { outputBytes } from "../../src/pipeline/output.js";
import { checkEach, countOf, filesUnder } from "./support.js";

const checksum = objective("checksum", (ir) => crc32(outputBytes(ir)));
const trialsOf = new Map<string, Trial[]>();
for (const name of filesUnder(process.argv.slice(2))) {
  const trials: Trial[] = [];
  trialsOf.set(name, trials);
  await search([{ name, bytes: readFileSync(name) }], {
    objective: checksum,
    strategy: "genetic",
    trials: countOf("TRIALS", process.env.TRIALS ?? "30"),
    onTrial: (trial) => trials.push(trial),
  });
}

checkEach([...trialsOf.keys()], (name) => {
  for (const { pipeline, score, error } of trialsOf.get(name) ?? []) {
    if (error === undefined && score === crc32(optimize(readFileSync(name), { flags: configText(pipeline) }))) continue;
    throw new Error(`${error ?? "other bytes"} with ${pipelineFlags(pipeline).join(" ")}`);
  }
});
