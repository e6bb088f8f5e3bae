import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { filesUnder } from "../../scripts/checks/support.js";
import { decode } from "../../src/format/decode.js";
import { SpirvError } from "../../src/spirv/diagnostic.js";
import { trafficOf } from "../../src/stages/link.js";
import { stagesOf } from "../../src/stages/order.js";

const VERTEX_NAME = /^vs_|\.vert\b/;
const FRAGMENT_NAME = /^fs_|\.frag\b/;

/** Without the stage, and without a hash that tells variants apart. */
function stemOf(file: string): string {
  return `${dirname(file)}/${basename(file).replace(/^[vf]s_|(-[0-9a-f]{4,8})?(\.vert|\.frag)?\.spv$/g, "")}`;
}

function matches(files: readonly string[]): boolean {
  const modules = files.map((file) => decode(readFileSync(file)));
  try {
    trafficOf(modules, stagesOf(modules, files));
    return true;
  } catch (error) {
    if (error instanceof SpirvError) return false;
    throw error;
  }
}

/** Each fragment shader under some folders, after the first vertex shader that has its name and matches it. */
export function pairsUnder(paths: readonly string[]): [vertex: string, fragment: string][] {
  const files = filesUnder(paths);
  const named = (pattern: RegExp): string[] => files.filter((file) => pattern.test(basename(file)));
  return named(FRAGMENT_NAME).flatMap((fragment): [string, string][] => {
    const vertex = named(VERTEX_NAME).find((each) => stemOf(each) === stemOf(fragment) && matches([each, fragment]));
    return vertex ? [[vertex, fragment]] : [];
  });
}
