import { type OptimizeOptions, Optimizer } from "./api.js";
import { loadModule, type ModuleInput } from "./format/read-module.js";
import { Section } from "./ir/handles.js";
import type { Ir } from "./ir/ir.js";
import { SpecializationCheck } from "./pipeline/hooks.js";
import { OPTIMIZE_SHAPE } from "./pipeline/optimize-options.js";
import { passes } from "./pipeline/pipeline.js";
import { runPipeline } from "./pipeline/runner.js";
import { FLAGS } from "./pipeline/shapes.js";
import { fail } from "./spirv/diagnostic.js";
import { Decoration } from "./spirv/enums.js";
import { checkOptions, OBJECT } from "./spirv/shape.js";
import { printable, quoted } from "./spirv/strings.js";
import { didYouMean } from "./spirv/suggest.js";

export interface SpecializerOptions extends OptimizeOptions {
  /** Flags to run once, while the constants are still open. Whatever they do, no variant has to do again. */
  readonly prepare?: OptimizeOptions["flags"];
}

export interface SpecConstant {
  /** Its SpecId. */
  readonly id: number;
  readonly name: string | undefined;
}

/** Values by SpecId or name. A string is a literal as in assembly, such as "0x1p-3". */
export type SpecValues = Readonly<Record<number | string, boolean | number | bigint | string>>;

/** Makes variants of a module for different specialization constants, reading and validating it only once. */
export class Specializer {
  readonly constants: readonly SpecConstant[];
  private readonly optimizer: Optimizer;
  private readonly base: Ir;
  private readonly onWarning: OptimizeOptions["onWarning"];

  /** The flags and pipeline in `options` run on each variant, after its constants are frozen. */
  constructor(input: ModuleInput, allOptions: SpecializerOptions = {}) {
    checkOptions("Specializer", allOptions, { ...OPTIMIZE_SHAPE, prepare: FLAGS });
    const { prepare, ...options } = allOptions;
    this.optimizer = new Optimizer(options);
    this.onWarning = options.onWarning;
    const ir = this.optimizer.load(input);
    this.constants = ir.children(Section.Globals).flatMap((inst) => {
      const id = ir.decorations.value(inst, Decoration.SpecId);
      return id === undefined ? [] : [{ id, name: ir.names.of(inst) }];
    });
    // Decoding the prepared module afresh leaves nothing erased for each variant to copy.
    const prepared = prepare && new Optimizer({ ...options, flags: prepare, pipeline: [] }).finish(ir);
    this.base = prepared ? loadModule(prepared) : ir;
  }

  /** The binary for some values. A constant that is not given one keeps its default. Values that make it invalid throw. */
  variant(values: SpecValues = {}): Uint8Array {
    OBJECT(values, "variant: the values");
    const pairs = Object.entries(values).map(([key, value]) => `${this.idOf(key)}:${literalOf(key, value)}`);
    const ir = this.base.clone();
    const check = new SpecializationCheck();
    runPipeline(
      ir,
      passes(`set-spec-const-default-value=${pairs.join(" ")}`, "freeze-spec-const", "fold-spec-const-op-composite"),
      { onWarning: this.onWarning, hooks: [check] },
    );
    return this.optimizer.finish(ir, check);
  }

  private idOf(key: string): number {
    const constant = this.constants.find(({ id, name }) => key === String(id) || key === name);
    if (constant) return constant.id;
    const hint = didYouMean(
      key,
      this.constants.flatMap(({ name }) => (name === undefined ? [] : printable(name))),
    );
    fail("usage/spec-constant", `the module has no specialization constant ${quoted(key)}${hint}`);
  }
}

function literalOf(key: string, value: SpecValues[string]): string {
  const text = Object.is(value, -0) ? "-0" : String(value);
  if (/^\S+$/.test(text)) return text;
  fail("usage/spec-constant", `the value of ${quoted(key)} must be one literal, not ${quoted(text)}`);
}
