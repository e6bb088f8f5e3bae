import { callsPasses } from "./calls/index.js";
import { controlFlowPasses } from "./control-flow/index.js";
import { deadCodePasses } from "./dead-code/index.js";
import { debugPasses } from "./debug/index.js";
import { fastMathPasses } from "./fast-math/index.js";
import { legalizePasses } from "./legalize/index.js";
import { loopsPasses } from "./loops/index.js";
import { memoryPasses } from "./memory/index.js";
import { modulePasses } from "./module/index.js";
import { outlinePasses } from "./outline/index.js";
import type { Pass } from "./pass.js";
import { precisionPasses } from "./precision/index.js";
import { resourcesPasses } from "./resources/index.js";
import { sizePasses } from "./size/index.js";
import { specializationPasses } from "./specialization/index.js";
import { valuesPasses } from "./values/index.js";

/** The built-in passes by subject. This one list feeds the flags, `--help`, the docs and the search space. */
export const PASS_GROUPS: readonly { readonly title: string; readonly passes: readonly Pass[] }[] = [
  { title: "Control flow", passes: controlFlowPasses },
  { title: "Calls", passes: callsPasses },
  { title: "Memory to SSA", passes: memoryPasses },
  { title: "Values", passes: valuesPasses },
  { title: "Fast math", passes: fastMathPasses },
  { title: "Dead code", passes: deadCodePasses },
  { title: "Loops", passes: loopsPasses },
  { title: "Outlining", passes: outlinePasses },
  { title: "Size", passes: sizePasses },
  { title: "Specialization", passes: specializationPasses },
  { title: "Resources and interfaces", passes: resourcesPasses },
  { title: "Legalization", passes: legalizePasses },
  { title: "Precision", passes: precisionPasses },
  { title: "Debug information", passes: debugPasses },
  { title: "Module", passes: modulePasses },
];

/** Passes by name. It is immutable: `with` gives a registry that has a user's own passes too. */
export class PassRegistry {
  private readonly byName: ReadonlyMap<string, Pass>;

  constructor(passes: readonly Pass[]) {
    this.byName = new Map(passes.map((pass) => [pass.name, pass]));
  }

  get(name: string): Pass | undefined {
    return this.byName.get(name);
  }

  all(): Pass[] {
    return [...this.byName.values()];
  }

  /** A pass with the name of an existing one takes its place. */
  with(...passes: readonly Pass[]): PassRegistry {
    return new PassRegistry([...this.all(), ...passes]);
  }
}

/** Every pass that has a flag. */
export const builtInPasses: PassRegistry = new PassRegistry(PASS_GROUPS.flatMap((group) => group.passes));
