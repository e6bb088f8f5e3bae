// Checks what a caller hands to the library. JavaScript has no compiler to refuse a mistyped option, and one that is
// ignored gives a wrong result in silence.
import { fail } from "./diagnostic.js";
import { printable, quoted } from "./strings.js";
import { didYouMean } from "./suggest.js";

/** Throws a `SpirvError` unless the value is of some kind. `place` names the value in the message. */
export type Check = (value: unknown, place: string) => void;

/** A check for every key of `Options`, so that the compiler notices a new option that has none. */
export type Shape<Options> = { readonly [Key in keyof Required<Options>]: Check };

type AnyShape = Readonly<Record<string, Check>>;

function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function described(value: unknown): string {
  if (typeof value === "string") return `the string ${quoted(value)}`;
  if (typeof value !== "function" && (typeof value !== "object" || value === null)) return printable(String(value));
  const tag = printable(tagOf(value));
  const kind = /^(Array|Object|Function)$/.test(tag) ? tag.toLowerCase() : tag;
  return `${/^[aeio]/i.test(kind) ? "an" : "a"} ${kind}`;
}

export function refuseValue(place: string, expected: string, value: unknown, hint = ""): never {
  fail("usage/option", `${place} must be ${expected}, not ${described(value)}${hint}`);
}

export function satisfying(expected: string, test: (value: unknown) => boolean): Check {
  return (value, place) => test(value) || refuseValue(place, expected, value);
}

export const BOOLEAN: Check = satisfying("true or false", (value) => typeof value === "boolean");
export const STRING: Check = satisfying("a string", (value) => typeof value === "string");
export const FUNCTION: Check = satisfying("a function", (value) => typeof value === "function");
export const OBJECT: Check = satisfying("an object", (value) => tagOf(value) === "Object");

/** Infinity counts as whole, for a limit that is lifted. */
export function wholeNumber(least = 0): Check {
  const isWhole = (value: unknown): boolean =>
    typeof value === "number" && Math.floor(value) === value && value >= least;
  return satisfying(`a whole number from ${least} up`, isWhole);
}

export function oneOf(names: readonly string[]): Check {
  return (value, place) => {
    if (typeof value === "string" && names.includes(value)) return;
    refuseValue(place, `one of ${names.join(", ")}`, value, typeof value === "string" ? didYouMean(value, names) : "");
  };
}

export function listOf(each: Check): Check {
  return (value, place) => {
    if (!Array.isArray(value)) refuseValue(place, "an array", value, "; did you mean to put it in [ ]?");
    for (let index = 0; index < value.length; index++) each(value[index], `${place}[${index}]`);
  };
}

/** An object with no keys but those of `shape`. All but the `required` ones may be absent or undefined. */
export function fields(shape: AnyShape, required: readonly string[] = []): Check {
  return (value, place) => {
    if (tagOf(value) !== "Object") refuseValue(place, "an object", value, wrappingHint(value, shape));
    const given = value as Readonly<Record<string, unknown>>;
    for (const key in given) {
      if (!Object.hasOwn(shape, key)) fail("usage/option", `${place} has no ${quoted(key)}${keyHint(key, shape)}`);
      if (given[key] !== undefined) shape[key](given[key], `${place}.${key}`);
    }
    for (const key of required) if (given[key] === undefined) shape[key](undefined, `${place}.${key}`);
  };
}

/** For a value that was passed in place of the options that should hold it. */
function wrappingHint(value: unknown, shape: AnyShape): string {
  const key = Object.keys(shape).find((each) => accepts(shape[each], value) && isLikely(each, value));
  return key === undefined ? "" : `; did you mean { ${key}: ${typeof value === "string" ? quoted(value) : "[...]"} }?`;
}

function isLikely(key: string, value: unknown): boolean {
  if (Array.isArray(value)) return true;
  return typeof value === "string" && value.startsWith("-") === (key === "flags");
}

function accepts(check: Check, value: unknown): boolean {
  try {
    check(value, "");
    return true;
  } catch {
    return false;
  }
}

function keyHint(key: string, shape: AnyShape): string {
  const known = Object.keys(shape);
  return didYouMean(key.replace(/[-_]/g, ""), known) || `; it takes ${known.join(", ")}`;
}

/** Refuses an unknown option of the function `owner`, and a value of the wrong kind. */
export function checkOptions<Options>(owner: string, options: Options, shape: Shape<Options>): void {
  fields(shape)(options, `${owner}: options`);
}

/** The part of some wider options that a narrower function takes. */
export function pickOptions<Options extends object>(options: NoInfer<Options>, shape: Shape<Options>): Options {
  return Object.fromEntries(Object.entries(options).filter(([key]) => Object.hasOwn(shape, key))) as Options;
}

/** Bytes as `fs`, `fetch` or WebGPU code holds them. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** A view of the same memory. */
export function bytesOf(
  value: Bytes,
  place: string,
  expected = "a Uint8Array, another view or an ArrayBuffer",
): Uint8Array {
  if (value instanceof Uint8Array) return value;
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (tagOf(value).endsWith("ArrayBuffer")) return new Uint8Array(value);
  refuseValue(place, expected, value, tagOf(value) === "Promise" ? "; did you mean to await it?" : "");
}
