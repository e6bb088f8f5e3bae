import type { Fn } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";

interface Entry<Result> {
  readonly stamp: number;
  readonly result: Result;
}

/** How often one analysis of a module has been computed, and how often its cached result served. */
export interface AnalysisCount {
  readonly name: string;
  readonly computed: number;
  readonly reused: number;
}

/** A registered analysis, for tools that measure them all. `compute` bypasses its own cache. */
export interface AnalysisInfo {
  readonly name: string;
  readonly scope: "function" | "module";
  readonly compute: (ir: ReadonlyIr, fn: Fn) => unknown;
}

const EVERY_COPY: unique symbol = Symbol.for("spirv-ts-opt.analyses");
const globals: typeof globalThis & { [EVERY_COPY]?: AnalysisInfo[] } = globalThis;
globals[EVERY_COPY] ??= [];

/**
 * An analysis caches its results in the slot that it has here. `import` and `require` each load a copy of the library,
 * and a module of one can meet a pass of the other, so all copies share this list.
 */
const registered: AnalysisInfo[] = globals[EVERY_COPY];
let checker: ((name: string, cached: unknown, fresh: unknown) => void) | undefined;

/** Each once, however many copies of the library have declared it. */
export function registeredAnalyses(): readonly AnalysisInfo[] {
  return registered.filter(({ name }, slot) => registered.findIndex((other) => other.name === name) === slot);
}

/** Turns checking mode on: every reuse of a cached analysis recomputes it and hands both to `check`. */
export function checkAnalysesWith(check: typeof checker): void {
  checker = check;
}

export function analysisCounts(ir: ReadonlyIr): AnalysisCount[] {
  const { computed, reused } = ir.analyses;
  return registered.map(({ name }, slot) => ({ name, computed: computed[slot] ?? 0, reused: reused[slot] ?? 0 }));
}

/**
 * Declares a fact about a function, computed on first use and reused until its edges, or any of its contents, change.
 * A result is a snapshot: a pass may keep it while editing, and it goes on describing the function as it was.
 */
export function functionAnalysis<Result>(
  name: string,
  dependsOn: "edges" | "contents",
  compute: (ir: ReadonlyIr, fn: Fn) => Result,
): (ir: ReadonlyIr, fn: Fn) => Result {
  const slot = registered.push({ name, scope: "function", compute }) - 1;
  return (ir, fn) => {
    const stamp = dependsOn === "edges" ? ir.history.edgeStamp(fn) : ir.history.stamp(fn);
    return cached(ir, ir.history.cacheOf(fn), slot, stamp, fn) as Result;
  };
}

/** Declares a fact about the module, reused while `stampOf` gives the same number: by default, until any edit. */
export function moduleAnalysis<Result>(
  name: string,
  compute: (ir: ReadonlyIr) => Result,
  stampOf: (ir: ReadonlyIr) => number = (ir) => ir.history.clock,
): (ir: ReadonlyIr) => Result {
  const slot = registered.push({ name, scope: "module", compute }) - 1;
  return (ir) => cached(ir, ir.analyses.cache, slot, stampOf(ir), 0 as Fn) as Result;
}

const heldResults = new WeakMap<ReadonlyIr, Map<unknown, unknown> | undefined>();

/** Runs one pass. See `heldDuringPass`. */
export function holdingAnalyses(ir: ReadonlyIr, pass: () => void): void {
  heldResults.set(ir, new Map());
  try {
    pass();
  } finally {
    heldResults.set(ir, undefined);
  }
}

/**
 * Keeps the first result of a module analysis until the pass ends. A pass that asked again after editing each function
 * would take quadratic time. The result must stay safe under edits that keep the module's meaning.
 */
export function heldDuringPass<Result>(analysis: (ir: ReadonlyIr) => Result): (ir: ReadonlyIr) => Result {
  return (ir) => {
    const held = heldResults.get(ir);
    if (held?.has(analysis)) return held.get(analysis) as Result;
    const result = analysis(ir);
    held?.set(analysis, result);
    return result;
  };
}

function cached(ir: ReadonlyIr, cache: unknown[], slot: number, stamp: number, fn: Fn): unknown {
  const { computed, reused } = ir.analyses;
  while (cache.length <= slot) cache.push(undefined);
  while (computed.length <= slot) computed.push(0);
  while (reused.length <= slot) reused.push(0);
  const entry = cache[slot] as Entry<unknown> | undefined;
  if (entry?.stamp === stamp) {
    reused[slot]++;
    if (checker) check(ir, fn, slot, entry.result);
    return entry.result;
  }
  computed[slot]++;
  const result = registered[slot].compute(ir, fn);
  cache[slot] = { stamp, result };
  return result;
}

function check(ir: ReadonlyIr, fn: Fn, slot: number, result: unknown): void {
  const { name, compute } = registered[slot];
  const active = checker;
  // The analyses that this one rests on are checked when they are asked for themselves.
  checker = undefined;
  try {
    active?.(name, result, compute(ir, fn));
  } finally {
    checker = active;
  }
}
