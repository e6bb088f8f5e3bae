// How the arguments of the laboratory's functions must look.

import { OPTIMIZE_SHAPE } from "../pipeline/optimize-options.js";
import { PASS_OPTIONS_SHAPE, PIPELINE, REGISTRY, RUN_SETTINGS_SHAPE, SETTINGS_SHAPE } from "../pipeline/shapes.js";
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
import { VALIDATE_SHAPE } from "../validate/options.js";
import type { CompareOptions } from "./compare/measure.js";
import type { CostOptions } from "./cost/cost.js";
import type { ExperimentSettings } from "./evaluator.js";
import type { CheckSettings } from "./order-checker.js";
import type { ReduceOptions } from "./reduce/reduce.js";
import type { ReportSettings } from "./report/record.js";
import type { SearchOptions } from "./search/plan.js";
import { STRATEGIES } from "./search/strategies.js";
import type { SearchControl } from "./search/trial-loop.js";

const AMOUNT = satisfying("a number from 0 up", (value) => typeof value === "number" && value >= 0);
const OPTIONS = fields(PASS_OPTIONS_SHAPE);
const VALIDATION = fields(VALIDATE_SHAPE);

const OBJECTIVE: Check = (value, place) => {
  const hint = typeof value === "function" ? "; did you mean objective(name, score)?" : "";
  if (typeof value !== "object") refuseValue(place, "an objective, such as BYTES or EXECUTED", value, hint);
  fields({ name: STRING, scorerFor: FUNCTION }, ["name"])(value, place);
};

const PASS_STEPS: Check = (value, place) => {
  PIPELINE(value, place);
  listOf(satisfying("one pass, not a group", (step) => Object(step).kind === "pass"))(value, place);
};

const NAMED = { name: STRING, pipeline: PIPELINE };

export const CONTENDERS: Check = listOf(
  fields({ ...NAMED, options: OPTIONS, validation: VALIDATION }, Object.keys(NAMED)),
);

export const TABLE: Check = fields({ title: STRING, columns: listOf(STRING), rows: listOf(listOf(() => {})) }, [
  "columns",
  "rows",
]);

export const EXPERIMENT_SHAPE: Shape<ExperimentSettings> = {
  options: OPTIONS,
  registry: REGISTRY,
  objective: OBJECTIVE,
  memoryBytes: AMOUNT,
};

const CHECK_SHAPE: Shape<CheckSettings> = {
  options: OPTIONS,
  registry: REGISTRY,
  validation: VALIDATION,
  verifyAfterAll: BOOLEAN,
  verifyInputs: OBJECT,
};

export const SEARCH_SHAPE: Shape<SearchOptions & SearchControl> = {
  ...EXPERIMENT_SHAPE,
  ...CHECK_SHAPE,
  strategy: oneOf(Object.keys(STRATEGIES)),
  seed: wholeNumber(),
  starts: listOf(fields(NAMED, Object.keys(NAMED))),
  passes: PASS_STEPS,
  maxLength: wholeNumber(1),
  depth: wholeNumber(1),
  holdOut: AMOUNT,
  shard: fields({ index: wholeNumber(1), count: wholeNumber(1) }, ["index", "count"]),
  trials: wholeNumber(),
  seconds: AMOUNT,
  signal: satisfying("an AbortSignal", (value) => typeof Object(value).aborted === "boolean"),
  recall: FUNCTION,
  onTrial: FUNCTION,
  onRejection: FUNCTION,
};

export const COMPARE_SHAPE: Shape<CompareOptions> = { ...CHECK_SHAPE, samples: wholeNumber(1) };

export const COST_SHAPE: Shape<CostOptions> = {
  options: OPTIONS,
  registry: REGISTRY,
  pipeline: PIPELINE,
  samples: wholeNumber(1),
  onProgress: FUNCTION,
};

export const REDUCE_SHAPE: Shape<ReduceOptions> = {
  ...SETTINGS_SHAPE,
  pipeline: PIPELINE,
  passes: OPTIMIZE_SHAPE.passes,
  verifyInputs: OBJECT,
  test: FUNCTION,
  onProgress: FUNCTION,
};

const { hooks, ...RECORDING } = RUN_SETTINGS_SHAPE;

export const REPORT_SHAPE: Shape<ReportSettings> = {
  ...RECORDING,
  title: STRING,
  order: STRING,
  sourceText: BOOLEAN,
  onProgress: FUNCTION,
  validation: VALIDATION,
  ignoreFaults: BOOLEAN,
  requireLegal: BOOLEAN,
};
