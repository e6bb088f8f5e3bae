import { callGraphOf } from "../analysis/call-graph.js";
import { type Fn, type Inst, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { withTables } from "../ir/tables.js";
import type { Diagnostic } from "../spirv/diagnostic.js";
import { OpEntryPoint, OpFunction } from "../spirv/operand-names.js";
import { Changes, type Moment } from "./changes.js";
import { Validation } from "./context.js";
import type { ValidateOptions } from "./options.js";
import { validateIr } from "./validate.js";
import { walkModule } from "./walk.js";

/** A module as it was when it was last found valid. */
interface ValidState extends Moment {
  readonly ir: ReadonlyIr;
  readonly version: number;
  readonly callTrees: readonly ReadonlySet<Fn>[];
  readonly functionTypes: ReadonlyMap<Fn, Inst>;
}

/** What any rule may depend on, without an operand that says so. */
const FEATURE_SECTIONS = [Section.Capabilities, Section.Extensions, Section.MemoryModel, Section.ExecutionModes];

/** Validates one module again and again while passes edit it, revisiting only what the edits may have broken. */
export class IncrementalValidator {
  private valid: ValidState | undefined = undefined;

  constructor(private readonly options: ValidateOptions = {}) {}

  /** Every fault of the module; none if it is valid. */
  check(ir: ReadonlyIr): Diagnostic[] {
    const { valid } = this;
    if (valid?.ir === ir && valid.clock === ir.history.clock && valid.version === ir.header.version) return [];
    const diagnostics = valid?.ir === ir && this.isStillValid(valid) ? [] : validateIr(ir, this.options);
    if (diagnostics.length === 0) this.assumeValid(ir);
    else this.reset();
    // An edited module has no file that word offsets could point into.
    return diagnostics.map(({ word: _, ...diagnostic }) => diagnostic);
  }

  /** Starts from a module that has just been validated with the same options. */
  assumeValid(ir: ReadonlyIr): void {
    const functionTypes = new Map(ir.functions().map((fn) => [fn, ir.operand(fn, OpFunction.FunctionType)]));
    this.valid = {
      ir,
      clock: ir.history.clock,
      handleBound: ir.handleBound,
      version: ir.header.version,
      functionTypes,
      callTrees: callTrees(ir),
    };
  }

  /** Forgets what was checked. Call it after `ir.restore`. */
  reset(): void {
    this.valid = undefined;
  }

  /** False also when the edits reach too far to tell without a full validation. */
  private isStillValid(valid: ValidState): boolean {
    const { ir, clock } = valid;
    if (ir.history.globalEditStamp > clock || ir.header.version !== valid.version) return false;
    if (FEATURE_SECTIONS.some((section) => ir.history.stamp(section) > clock)) return false;
    for (const [fn, type] of valid.functionTypes) if (ir.operand(fn, OpFunction.FunctionType) !== type) return false;
    // What a function may hold depends on the entry points that reach it.
    const isNewlyReached = (fn: Fn, tree: number): boolean =>
      valid.functionTypes.has(fn) && !valid.callTrees[tree]?.has(fn);
    if (callTrees(ir).some((reached, tree) => [...reached].some((fn) => isNewlyReached(fn, tree)))) return false;
    return withTables(() => {
      const changes = new Changes(ir, valid);
      if (changes.hasDanglingUse) return false;
      const v = new Validation(ir, this.options);
      walkModule(v, changes);
      return v.faults.length === 0;
    });
  }
}

/** The functions that each entry point reaches. */
function callTrees(ir: ReadonlyIr): ReadonlySet<Fn>[] {
  const hasOneFunction = ir.first(Section.Functions) === ir.last(Section.Functions);
  return ir.children(Section.EntryPoints).map((entry) => {
    const root = ir.operand(entry, OpEntryPoint.EntryPoint) as Fn;
    return hasOneFunction ? new Set([root]) : callGraphOf(ir).reachableFrom([root]);
  });
}
