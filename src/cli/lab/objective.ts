import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import * as library from "../../index.js";
import {
  BYTES,
  COMPILE_TIME,
  compressedBytes,
  EXECUTED,
  INSTRUCTIONS,
  type Objective,
  objective,
} from "../../lab/objectives.js";
import { valueRow } from "../../pipeline/option-table.js";
import { fail } from "../../spirv/diagnostic.js";
import { quoted } from "../../spirv/strings.js";
import { CODE_FILE, importFile } from "../import-file.js";

const BUILT_IN = [
  BYTES,
  compressedBytes((bytes) => gzipSync(bytes, { level: 9 })),
  INSTRUCTIONS,
  EXECUTED,
  COMPILE_TIME,
];
const NAMES = BUILT_IN.map(({ name }) => name).join(", ");

export const OBJECTIVE_ROW = valueRow(
  "--objective NAME",
  "objective",
  `What to minimize: ${NAMES}, or a file of code whose default export scores a module.`,
);

/** A user's function gets the module, and the library too, for a file that cannot import the package. */
export async function loadObjective(name: string): Promise<Objective> {
  const builtIn = BUILT_IN.find((each) => each.name === name);
  if (builtIn) return builtIn;
  if (!CODE_FILE.test(name)) {
    fail(
      "usage/objective",
      `the objective must be one of ${NAMES}, or a JavaScript or TypeScript file, not ${quoted(name)}`,
    );
  }
  const score = await importFile(name, "usage/objective", (exported) => exported.default);
  if (typeof score !== "function") fail("usage/objective", `the default export of ${name} is not a function`);
  return objective(basename(name), (ir) => score(ir, library));
}
