// Prints the flag of every pass that keeps behaviour, as a pool for a tool that draws random orders.
// usage: node scripts/run.mjs scripts/preserving-flags.ts
import { preservingSteps } from "../src/lab/random-orders.js";
import { flagOf } from "../src/pipeline/pipeline.js";

console.log(preservingSteps().map(flagOf).join(" "));
