import { decode } from "../../format/decode.js";
import type { Ir } from "../../ir/ir.js";
import { outputBytes } from "../../pipeline/output.js";
import { type Pipeline, passStepsOf } from "../../pipeline/pipeline.js";
import type { RunSettings } from "../../pipeline/runner.js";
import { SpirvError } from "../../spirv/diagnostic.js";
import { cpuMillisecondsOf } from "../cpu-time.js";
import type { Subject } from "../evaluator.js";
import { metricsOf } from "../metrics.js";
import { growthExponent, medianOf, quantile, sum } from "../statistics.js";
import { enlarge } from "./enlarge.js";
import { analysisItems, type CostItem, measurablePasses, passItem, STAGE_ITEMS } from "./items.js";

export interface CostOptions extends Pick<RunSettings, "options" | "registry"> {
  /** Its passes are measured, each on the input as it is. By default, all that need no argument. */
  readonly pipeline?: Pipeline;
  /** Timed rounds over all the modules: 9 by default. */
  readonly samples?: number;
  readonly onProgress?: (done: number, total: number) => void;
}

/** Times are for one run over all the modules. */
export interface Cost extends Pick<CostItem, "name" | "kind"> {
  readonly medianMilliseconds: number;
  /** A confidence interval of at least 95% for the median. It takes six samples. */
  readonly lowMilliseconds: number | undefined;
  readonly highMilliseconds: number | undefined;
  readonly lowerQuartileMilliseconds: number;
  readonly upperQuartileMilliseconds: number;
  readonly nanosecondsPerInstruction: number;
  /** The k in time = c * instructions^k, over enlarged copies of one module: 1 is linear. */
  readonly growth: number | undefined;
  /** Half the width of its 95% confidence interval. */
  readonly growthError: number | undefined;
  /** The number of modules that a pass refused. They are timed up to the refusal. */
  readonly refusals: number;
}

export const DEFAULT_COST_SAMPLES = 9;

/** The largest goes first, so that the others run as warm. */
const GROWTH_FACTORS = [8, 4, 2, 1];
/** The module to enlarge is the one nearest this many instructions, at which fixed costs no longer count. */
const GROWTH_BASE_INSTRUCTIONS = 3000;
const GROWTH_SAMPLES = 4;
const WARM_UP_MILLISECONDS = 25;

interface Sample {
  readonly ir: Ir;
  readonly size: number;
}

/** Measures each pass, analysis and stage: its time, the spread of that, and how it grows with the module. */
export function measureCosts(subjects: readonly Subject[], options: CostOptions = {}): Cost[] {
  const { samples = DEFAULT_COST_SAMPLES, pipeline = measurablePasses(options.registry) } = options;
  const passItems = new Map(passStepsOf(pipeline).map((step) => [JSON.stringify(step), passItem(step, options)]));
  const items = [...passItems.values(), ...analysisItems(), ...STAGE_ITEMS];
  const modules = subjects.map(({ bytes }) => sampleOf(bytes));
  const instructions = sum(modules.map(({ size }) => size));
  const enlarged = enlargedCopies(modules);
  return items.map((item, index) => {
    options.onProgress?.(index, items.length);
    const refused = new Set<Ir>();
    const round = (): number => sum(modules.map(({ ir }) => timeOnce(item, ir, refused)));
    for (const start = performance.now(); performance.now() - start < WARM_UP_MILLISECONDS; ) round();
    const times = Array.from({ length: samples }, round);
    const sweep = () => enlarged.map(({ ir, size }) => ({ size, cost: timeOnce(item, ir) }));
    // The first sweep is there to warm up.
    const growth = growthExponent(
      Array.from({ length: 1 + GROWTH_SAMPLES }, sweep)
        .slice(1)
        .flat(),
    );
    const median = medianOf(times);
    return {
      name: item.name,
      kind: item.kind,
      medianMilliseconds: median.value,
      lowMilliseconds: median.low,
      highMilliseconds: median.high,
      lowerQuartileMilliseconds: quantile(times, 0.25),
      upperQuartileMilliseconds: quantile(times, 0.75),
      nanosecondsPerInstruction: (1e6 * median.value) / instructions,
      growth: growth?.value,
      growthError: growth?.error,
      refusals: refused.size,
    };
  });
}

function sampleOf(bytes: Uint8Array): Sample {
  const ir = decode(bytes);
  return { ir, size: metricsOf(ir).instructions };
}

function enlargedCopies(modules: readonly Sample[]): Sample[] {
  const distance = ({ size }: Sample): number => Math.abs(Math.log(size / GROWTH_BASE_INSTRUCTIONS));
  const base = modules.reduce((nearest, each) => (distance(each) < distance(nearest) ? each : nearest));
  const scale = Math.ceil(GROWTH_BASE_INSTRUCTIONS / 4 / base.size);
  return GROWTH_FACTORS.map((factor) => {
    const ir = base.ir.clone();
    enlarge(ir, scale * factor);
    return sampleOf(outputBytes(ir, Number.POSITIVE_INFINITY));
  });
}

/** The milliseconds that an item takes on a copy of a module. If the module is refused, it is added to `refused`. */
function timeOnce(item: CostItem, original: Ir, refused?: Set<Ir>): number {
  const ir = original.clone();
  const work = item.prepare(ir);
  const milliseconds = cpuMillisecondsOf(() => attemptWork(work) || refused?.add(original));
  ir.dispose();
  return milliseconds;
}

/** False if a pass refuses the module, as one that adapts it to a target may. A defect still throws. */
export function attemptWork(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof SpirvError && !error.diagnostics[0].code.startsWith("internal/")) return false;
    throw error;
  }
}
