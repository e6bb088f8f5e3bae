// How pipelines, passes and settings that a caller hands in must look.
import type { Pass, PassOptions } from "../passes/pass.js";
import {
  BOOLEAN,
  type Check,
  FUNCTION,
  fields,
  listOf,
  OBJECT,
  oneOf,
  refuseValue,
  type Shape,
  STRING,
  satisfying,
  wholeNumber,
} from "../spirv/shape.js";
import { didYouMean } from "../spirv/suggest.js";
import { VALIDATE_SHAPE } from "../validate/options.js";
import type { Step } from "./pipeline.js";
import type { RunSettings } from "./runner.js";
import type { OptimizeSettings } from "./settings.js";

function member(value: unknown, key: string): unknown {
  return (value as Readonly<Record<string, unknown>> | undefined)?.[key];
}

export const FLAGS: Check = (value, place) => {
  if (Array.isArray(value)) listOf(STRING)(value, place);
  else if (typeof value !== "string") refuseValue(place, "an array of flags, or a string", value);
};

const AS_FLAGS = '; for flags, use parseFlags(flags).pipeline, and for names, passes("name")';

export const PIPELINE: Check = (value, place) => {
  if (!Array.isArray(value)) refuseValue(place, "an array of steps", value, typeof value === "string" ? AS_FLAGS : "");
  listOf(checkStep)(value, place);
};

function groupStep(rounds: string): Check {
  return fields({ kind: STRING, [rounds]: wholeNumber(), steps: PIPELINE }, [rounds, "steps"]);
}

const STEPS: Readonly<Record<Step["kind"], Check>> = {
  pass: fields({ kind: STRING, name: STRING, argument: STRING }, ["name"]),
  repeat: groupStep("times"),
  "fixed-point": groupStep("limit"),
  converge: groupStep("limit"),
};

function checkStep(value: unknown, place: string): void {
  if (typeof value === "string") refuseValue(place, "a step", value, AS_FLAGS);
  if (Array.isArray(value)) refuseValue(place, "a step", value, "; did you mean to spread it with ...?");
  OBJECT(value, place);
  const kind = member(value, "kind");
  oneOf(Object.keys(STEPS))(kind, `${place}.kind`);
  STEPS[kind as Step["kind"]](value, place);
}

export function isPass(value: unknown): value is Pass {
  const scope = member(value, "scope");
  const isNamed = typeof member(value, "name") === "string";
  return isNamed && (scope === "function" || scope === "module") && typeof member(value, "run") === "function";
}

export const PASS: Check = (value, place) => {
  const hint = typeof value === "string" ? "; the names of passes to run go in flags" : "";
  if (!isPass(value)) refuseValue(place, "a pass made with functionPass or modulePass", value, hint);
};

const HOOK_METHODS = ["before", "after", "restored"];

/** A hook may keep state of its own, so other keys are refused only if it would do nothing. */
export const HOOK: Check = (value, place) => {
  OBJECT(value, place);
  const methods = HOOK_METHODS.filter((key) => member(value, key) !== undefined);
  for (const key of methods) FUNCTION(member(value, key), `${place}.${key}`);
  const [stray] = Object.keys(value as object).filter((key) => !HOOK_METHODS.includes(key));
  if (methods.length > 0 || stray === undefined) return;
  refuseValue(place, "a hook, with before or after", value, didYouMean(stray, HOOK_METHODS));
};

export const REGISTRY: Check = satisfying("a PassRegistry", (value) => typeof member(value, "all") === "function");

export const PASS_OPTIONS_SHAPE: Shape<PassOptions> = {
  targetEnv: satisfying("a TargetEnv, as passes get it", (value) => member(value, "spirvVersion") !== undefined),
  strictFloat: BOOLEAN,
  preserveBindings: BOOLEAN,
  preserveInterface: BOOLEAN,
  preserveSpecConstants: BOOLEAN,
  maxIdBound: wholeNumber(),
  loopPeelingThreshold: wholeNumber(),
};

export const SETTINGS_SHAPE: Shape<OptimizeSettings> = {
  ...PASS_OPTIONS_SHAPE,
  ...VALIDATE_SHAPE,
  skipValidation: BOOLEAN,
  requireLegal: BOOLEAN,
  validateAfterAll: BOOLEAN,
  verifyAfterAll: BOOLEAN,
  printAll: BOOLEAN,
  timeReport: BOOLEAN,
  converge: BOOLEAN,
  skipPasses: listOf(STRING),
  passLimit: wholeNumber(),
};

export const RUN_SETTINGS_SHAPE: Shape<RunSettings> = {
  options: fields(PASS_OPTIONS_SHAPE),
  registry: REGISTRY,
  hooks: listOf(HOOK),
  passLimit: wholeNumber(),
  onWarning: FUNCTION,
};
