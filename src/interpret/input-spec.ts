import { fail } from "../spirv/diagnostic.js";
import { printable } from "../spirv/strings.js";
import { didYouMean } from "../spirv/suggest.js";
import type { InputSpec } from "./inputs.js";

const FIELDS = ["seed", "workgroups", "invocations", "primitives", "values", "optional"];
const MAX_PRIMITIVES = 64;

function refuse(place: string, expected: string): never {
  fail("inputs/invalid", `${printable(place)}: expected ${expected}`);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isCount(value: unknown, least: number): boolean {
  return typeof value === "number" && Number.isInteger(value) && value >= least && value < 2 ** 31;
}

function checkLiteral(value: unknown, place: string): void {
  const isNumeric =
    typeof value === "string" && value.trim() !== "" && (value === "NaN" || !Number.isNaN(Number(value)));
  if (typeof value !== "number" && typeof value !== "boolean" && !isNumeric) {
    refuse(place, "a number, a Boolean, or a number in a string");
  }
}

/** Gives back data, such as parsed JSON, once it is known to be a specification of inputs. */
export function checkInputSpec(data: unknown): InputSpec {
  if (!isRecord(data)) refuse("the inputs", "an object");
  const stranger = Object.keys(data).find((key) => !FIELDS.includes(key));
  if (stranger !== undefined)
    refuse(`field "${stranger}"`, `one of ${FIELDS.join(", ")}${didYouMean(stranger, FIELDS)}`);
  const { seed = 0, workgroups = [1], invocations = 1, primitives = 1, values = {}, optional = [] } = data;
  if (!isCount(seed, 0)) refuse("seed", "a whole number");
  if (!isCount(invocations, 1)) refuse("invocations", "a positive whole number");
  if (!isCount(primitives, 1) || Number(primitives) > MAX_PRIMITIVES) refuse("primitives", `1 to ${MAX_PRIMITIVES}`);
  if (!Array.isArray(workgroups) || workgroups.length > 3 || !workgroups.every((count) => isCount(count, 1))) {
    refuse("workgroups", "up to three positive whole numbers");
  }
  if (!Array.isArray(optional) || optional.some((name) => typeof name !== "string"))
    refuse("optional", "a list of names");
  if (!isRecord(values)) refuse("values", "an object");
  for (const [name, given] of Object.entries(values)) {
    const place = `values["${name}"]`;
    if (typeof given !== "object" || given === null) checkLiteral(given, place);
    for (const [offset, value] of typeof given === "object" && given ? Object.entries(given) : []) {
      if (!/^\d+$/.test(offset)) refuse(`${place}["${offset}"]`, "an offset as the key");
      checkLiteral(value, `${place}[${offset}]`);
    }
  }
  return data;
}
