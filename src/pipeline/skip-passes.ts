import type { Pass } from "../passes/pass.js";
import type { PassRegistry } from "../passes/registry.js";
import { fail } from "../spirv/diagnostic.js";
import { quoted } from "../spirv/strings.js";
import { didYouMean } from "../spirv/suggest.js";
import type { Pipeline, Step } from "./pipeline.js";

/** The pass that `--skip-pass` names, with or without the dashes of its flag. */
export function passToSkip(name: string, registry: PassRegistry): Pass {
  const bare = name.replace(/^--/, "");
  const pass = registry.get(bare);
  if (pass) return pass;
  const names = registry.all().map((each) => each.name);
  const hint = didYouMean(bare.split("=")[0], names);
  fail("usage/unknown-pass", `--skip-pass: there is no pass called ${quoted(name)}${hint}`);
}

/** A pipeline without any run of the named passes, under whichever of their names and at whatever depth. */
export function withoutPasses(pipeline: Pipeline, names: readonly string[], registry: PassRegistry): Pipeline {
  if (names.length === 0) return pipeline;
  const skipped = new Set<unknown>(names.map((name) => passToSkip(name, registry).run));
  const keep = (step: Step): Step[] => {
    if (step.kind === "pass") return skipped.has(registry.get(step.name)?.run) ? [] : [step];
    const steps = step.steps.flatMap(keep);
    return steps.length > 0 ? [{ ...step, steps }] : [];
  };
  return pipeline.flatMap(keep);
}
