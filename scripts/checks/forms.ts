// Checks, after every pass of the recipes and of random orders, that no form has appeared which a consumer cannot take.
// usage: node scripts/run.mjs scripts/checks/forms.ts FILE_OR_FOLDER...   (EVERY=n samples)
import { readFileSync } from "node:fs";
import { preservingSteps, randomOrder } from "../../src/lab/random-orders.js";
import { optimizingRecipes } from "../../src/lab/space.js";
import { Random } from "../../src/spirv/random.js";
import { expectNoNewForms } from "../../test/support/forms.js";
import { checkEach, filesUnder } from "./support.js";

const ORDERS = 4;

const [random, steps] = [new Random(1), preservingSteps()];
checkEach(filesUnder(process.argv.slice(2)), (file) => {
  const orders = Array.from({ length: ORDERS }, () => randomOrder(random, steps));
  for (const { pipeline } of [...optimizingRecipes(), ...orders]) expectNoNewForms(readFileSync(file), pipeline);
});
