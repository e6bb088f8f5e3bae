import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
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
import { fail } from "../../spirv/diagnostic.js";
import { quoted } from "../../spirv/strings.js";
import { readInput } from "../files.js";

const BUILT_IN = [
  BYTES,
  compressedBytes((bytes) => gzipSync(bytes, { level: 9 })),
  INSTRUCTIONS,
  EXECUTED,
  COMPILE_TIME,
];
const NAMES = BUILT_IN.map(({ name }) => name).join(", ");

export const OBJECTIVE_HELP = `what to minimize: ${NAMES}, or a JavaScript file whose default export scores a module`;

/** A user's function gets the module, and the library too, for a file that cannot import the package. */
export async function loadObjective(name: string): Promise<Objective> {
  const builtIn = BUILT_IN.find((each) => each.name === name);
  if (builtIn) return builtIn;
  if (!/\.[cm]?js$/.test(name)) {
    fail("usage/objective", `the objective must be one of ${NAMES}, or a JavaScript file, not ${quoted(name)}`);
  }
  // A missing file gets the usual message, not the module loader's.
  readInput(name);
  const { default: score } = await import(pathToFileURL(resolve(name)).href).catch((error: unknown) =>
    fail("usage/objective", `cannot load ${name}: ${String(error)}`),
  );
  if (typeof score !== "function") fail("usage/objective", `the default export of ${name} is not a function`);
  return objective(basename(name), (ir) => score(ir, library));
}
