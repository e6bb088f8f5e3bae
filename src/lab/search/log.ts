import { pipelineFlags } from "../../pipeline/config-text.js";

import { fail } from "../../spirv/diagnostic.js";
import type { Measurement, Subject } from "../evaluator.js";
import { passOptionFlags } from "../settings.js";
import { Digest } from "../sharing/fingerprint.js";
import type { SearchPlan } from "./plan.js";
import type { Rejection, WinnerCheck } from "./referee.js";
import type { Baseline } from "./search.js";
import type { Trial } from "./trial.js";

const FORMAT = "spirv-ts-lab search";
const VERSION = 1;

/** What the logs of one search have in common. */
export interface LogSetup {
  /** A hash of the modules that are tuned on. */
  readonly modules: string;
  readonly objective: string;
  readonly strategy: string;
  readonly seed: number;
  readonly starts: readonly { readonly name: string; readonly flags: readonly string[] }[];
  readonly passes: readonly string[];
  readonly maxLength: number;
  readonly depth: number;
  readonly optionFlags: readonly string[];
  /** The settings under which the modules were accepted. A replay needs them, but no trial depends on them. */
  readonly inputFlags?: readonly string[];
}

export interface LoggedTrial extends Measurement {
  readonly index: number;
  readonly parent?: number;
  readonly seconds: number;
  readonly flags: readonly string[];
}

/** One line of a log. A header begins each log, and may be repeated, so that logs can be joined with `cat`. */
export type LogRecord =
  | { readonly type: "header"; readonly shard: string; readonly setup: LogSetup }
  | ({ readonly type: "trial" } & LoggedTrial)
  | ({ readonly type: "rejection" } & Pick<Rejection, "index" | "reason" | "barred">)
  | {
      readonly type: "winner";
      readonly index: number;
      readonly check: WinnerCheck;
      readonly baselines?: readonly Baseline[];
    };

export function setupOf({ tuning, settings, strategy, seed, starts, space, depth }: SearchPlan): LogSetup {
  return {
    modules: hashOf(tuning),
    objective: settings.objective.name,
    strategy,
    seed,
    starts: starts.map(({ name, pipeline }) => ({ name, flags: pipelineFlags(pipeline) })),
    passes: pipelineFlags(space.passes),
    maxLength: space.maxLength,
    depth,
    optionFlags: passOptionFlags(settings.options),
  };
}

function hashOf(subjects: readonly Subject[]): string {
  const digest = new Digest();
  for (const { bytes } of subjects) for (const byte of bytes) digest.add(byte);
  return digest.toString();
}

/** The first setting in which two setups differ. */
export function setupDifference(a: LogSetup, b: LogSetup): string | undefined {
  const text = (setup: LogSetup, key: keyof LogSetup): string =>
    JSON.stringify(key === "optionFlags" ? setup[key].toSorted() : setup[key]);
  return (Object.keys(a) as (keyof LogSetup)[]).find((key) => key !== "inputFlags" && text(a, key) !== text(b, key));
}

export function trialRecord({ index, origin, score, bytes, milliseconds, seconds, error, pipeline }: Trial): LogRecord {
  const figures = { score, bytes, milliseconds: Number(milliseconds.toFixed(3)), seconds: Number(seconds.toFixed(3)) };
  return { type: "trial", index, parent: origin?.parent, ...figures, error, flags: pipelineFlags(pipeline) };
}

export function recordLine(record: LogRecord): string {
  const { type, ...fields } = record;
  return `${JSON.stringify(type === "header" ? { type, format: FORMAT, version: VERSION, ...fields } : record)}\n`;
}

/** Whether text is the start of a record without its end, as a kill in mid-line leaves it. */
export function isCutRecord(text: string): boolean {
  const openings = ["header", "trial", "rejection", "winner"].map((type) => `{"type":"${type}"`);
  return openings.some((opening) => text.startsWith(opening) || opening.startsWith(text)) && !parseJson(text).type;
}

/** Reads one line of a log, and refuses anything else. */
export function parseRecord(text: string): LogRecord {
  const fields = parseJson(text);
  if (fields.type === "header" && fields.format === FORMAT) {
    if (fields.version !== VERSION) fail("log/version", `only logs of version ${VERSION} can be read`);
    if (typeof fields.shard === "string" && isSetup(fields.setup)) return fields as LogRecord;
  } else if (fields.type === "trial" && isTrial(fields)) {
    // JSON has no infinity.
    return { ...fields, score: fields.score ?? Number.POSITIVE_INFINITY } as LogRecord;
  } else if (isCount(fields.index)) {
    if (fields.type === "rejection" && isStrings([fields.reason, fields.barred ?? ""])) return fields as LogRecord;
    if (fields.type === "winner" && isCheck(fields.check) && isBaselines(fields.baselines ?? []))
      return fields as LogRecord;
  }
  fail("log/record", "this line is not a record of a search");
}

type Fields = Readonly<Record<string, unknown>>;

function parseJson(text: string): Fields {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

function isCount(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function isStrings(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function isSetup(value: unknown): boolean {
  const {
    modules,
    objective,
    strategy,
    seed,
    starts,
    passes,
    maxLength,
    depth,
    optionFlags,
    inputFlags = [],
  }: Fields = Object(value);
  return (
    [[modules, objective, strategy], passes, optionFlags, inputFlags].every(isStrings) &&
    [seed, maxLength, depth].every(isCount) &&
    Array.isArray(starts) &&
    starts.every((start) => typeof start?.name === "string" && isStrings(start.flags))
  );
}

function isTrial({ index, score, bytes, milliseconds, seconds, error, flags }: Fields): boolean {
  return (
    [index, bytes].every(isCount) &&
    [score ?? 0, milliseconds, seconds].every(Number.isFinite) &&
    isStrings([error ?? ""]) &&
    isStrings(flags)
  );
}

function isBaselines(value: unknown): boolean {
  return (
    Array.isArray(value) &&
    value.every((each) => typeof each?.name === "string" && Number.isFinite(each.score) && isCount(each.bytes))
  );
}

function isCheck(value: unknown): boolean {
  const { tested, coverage, notChecked }: Fields = Object(value);
  const { reached, blocks }: Fields = Object(coverage);
  return (
    [tested, reached, blocks].every(isCount) &&
    Array.isArray(notChecked) &&
    notChecked.every((each) => isStrings([each?.module, each?.reason]))
  );
}
