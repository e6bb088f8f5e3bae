import { refuseValue } from "../spirv/shape.js";
import { quoted } from "../spirv/strings.js";

/** One run of a pass, by the name of its flag. */
export interface PassStep {
  readonly kind: "pass";
  readonly name: string;
  readonly argument?: string;
}

export interface RepeatStep {
  readonly kind: "repeat";
  readonly times: number;
  readonly steps: Pipeline;
}

/** Repeats its steps until a round changes nothing, for at most `limit` rounds. */
export interface FixedPointStep {
  readonly kind: "fixed-point";
  readonly limit: number;
  readonly steps: Pipeline;
}

/** Repeats its steps while the module shrinks, for at most `limit` rounds, and undoes a round that made it grow. */
export interface ConvergeStep {
  readonly kind: "converge";
  readonly limit: number;
  readonly steps: Pipeline;
}

export type Step = PassStep | RepeatStep | FixedPointStep | ConvergeStep;

/** A pipeline is plain, immutable data. */
export type Pipeline = readonly Step[];

const DEFAULT_ROUND_LIMIT = 16;
const SPREAD = "; did you mean to spread it with ...?";

/** Steps from pass names, each with an optional `=argument`. */
export function passes(...names: readonly string[]): PassStep[] {
  return names.map((text, index) => {
    checkName(text, `passes: names[${index}]`);
    const equals = text.indexOf("=");
    if (equals < 0) return { kind: "pass", name: text };
    return { kind: "pass", name: text.slice(0, equals), argument: text.slice(equals + 1) };
  });
}

function checkName(name: unknown, place: string): void {
  if (typeof name !== "string") refuseValue(place, "a string", name, Array.isArray(name) ? SPREAD : "");
  const hint = name.startsWith("--") ? `; did you mean ${quoted(name.slice(2))}?` : "; for flags, use parseFlags";
  if (name.startsWith("-")) refuseValue(place, "the name of a pass", name, hint);
}

/** Runs its steps a number of times: `--repeat`. */
export function repeat(times: number, steps: Pipeline): RepeatStep {
  return { kind: "repeat", times, steps };
}

/** Repeats its steps until a round changes nothing: `--fixed-point`. */
export function untilFixedPoint(steps: Pipeline, limit: number = DEFAULT_ROUND_LIMIT): FixedPointStep {
  return { kind: "fixed-point", limit, steps };
}

/** Repeats its steps while the module shrinks: `--while-shrinking`. */
export function converge(steps: Pipeline, limit: number = DEFAULT_ROUND_LIMIT): ConvergeStep {
  return { kind: "converge", limit, steps };
}

export function flagOf(step: PassStep): string {
  return step.argument === undefined ? `--${step.name}` : `--${step.name}=${step.argument}`;
}

/** Every pass step of a pipeline, once each, in order. */
export function passStepsOf(pipeline: Pipeline): PassStep[] {
  return pipeline.flatMap((step) => (step.kind === "pass" ? [step] : passStepsOf(step.steps)));
}
