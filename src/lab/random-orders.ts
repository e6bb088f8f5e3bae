import { decode } from "../format/decode.js";
import { compare, describeDifference } from "../interpret/compare.js";
import { BRISK, type Effort, type Plan, planTrials } from "../interpret/plan.js";
import { Subject } from "../interpret/subject.js";
import { builtInPasses, type PassRegistry } from "../passes/registry.js";
import { outputBytes } from "../pipeline/output.js";
import { type PassStep, type Pipeline, passes } from "../pipeline/pipeline.js";
import { runPipeline } from "../pipeline/runner.js";
import { messageOf, SpirvError } from "../spirv/diagnostic.js";
import type { Random } from "../spirv/random.js";
import { targetEnv } from "../spirv/target-env.js";
import { validateIr } from "../validate/validate.js";
import { optimizingRecipes } from "./space.js";

const MAX_ORDER_LENGTH = 12;
const BYTES_AS_TEXT = new TextDecoder("latin1");
/** Every order is compared on the same few trials, so the original runs only once. */
const EFFORT: Effort = { ...BRISK, candidates: 32, trials: 3, work: 50_000 };

export interface Order {
  readonly pipeline: Pipeline;
  readonly strictFloat: boolean;
}

/** "valid" means that behaviour could not be compared. */
export type OrderResult =
  | { readonly kind: "same" | "valid"; readonly output: Uint8Array }
  | { readonly kind: "refused" | "crashed" | "invalid" | "different"; readonly detail: string };

/** A step for every pass that keeps behaviour, unless it needs an argument that depends on the module. */
export function preservingSteps(registry: PassRegistry = builtInPasses): PassStep[] {
  return registry.all().flatMap(({ name, argument, changesMeaning }) => {
    if (changesMeaning) return [];
    const withExample = argument && /^\d+$/.test(argument.example) ? [`${name}=${argument.example}`] : [];
    return passes(...(argument?.required ? [] : [name]), ...withExample);
  });
}

/** Up to a dozen steps, and now and then a whole recipe among them. */
export function randomOrder(random: Random, steps: readonly PassStep[]): Order {
  const recipes = optimizingRecipes();
  const draw = (): Pipeline => (random.chance(0.01) ? random.pick(recipes).pipeline : [random.pick(steps)]);
  const pipeline = Array.from({ length: 1 + random.below(MAX_ORDER_LENGTH) }, draw).flat();
  return { pipeline, strictFloat: random.chance(0.2) };
}

/** Tries orders on one valid module. */
export class OrderTester {
  private readonly original: Subject;
  private plan: Plan | undefined = undefined;
  /** Many orders give the same bytes. */
  private readonly judged = new Map<string, OrderResult>();

  constructor(
    module: Uint8Array,
    private readonly environment: string,
    private readonly registry: PassRegistry = builtInPasses,
  ) {
    this.original = new Subject(decode(module));
  }

  test({ pipeline, strictFloat }: Order): OrderResult {
    const working = this.original.ir.clone();
    try {
      const options = { strictFloat, targetEnv: targetEnv(this.environment) };
      runPipeline(working, pipeline, { options, registry: this.registry });
      const output = outputBytes(working);
      const key = `${strictFloat} ${BYTES_AS_TEXT.decode(output)}`;
      const result = this.judged.get(key) ?? this.judge(output, strictFloat);
      this.judged.set(key, result);
      return result;
    } catch (error) {
      const isRefusal = error instanceof SpirvError && error.cause === undefined;
      return {
        kind: isRefusal ? "refused" : "crashed",
        detail: messageOf(error),
      };
    } finally {
      working.dispose();
    }
  }

  private judge(output: Uint8Array, strictFloat: boolean): OrderResult {
    const ir = decode(output);
    try {
      const fault = validateIr(ir, { targetEnv: this.environment }).find(({ severity }) => severity === "error");
      if (fault) return { kind: "invalid", detail: fault.message };
      this.plan ??= planTrials(this.original, EFFORT);
      const comparison = compare(this.original, new Subject(ir), this.plan, strictFloat);
      if (comparison.verdict === "different")
        return { kind: "different", detail: describeDifference(comparison.difference) };
      return { kind: comparison.verdict === "same" ? "same" : "valid", output };
    } finally {
      ir.dispose();
    }
  }
}
