export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The value below which `fraction` of the values lie, by linear interpolation. NaN if there are none. */
export function quantile(values: readonly number[], fraction: number): number {
  const sorted = Float64Array.from(values).sort();
  const position = fraction * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(sum(values.map(Math.log)) / values.length);
}

/** A figure with its 95% confidence interval, if there are samples enough for one. */
export interface Estimate {
  readonly value: number;
  readonly low?: number;
  readonly high?: number;
}

/** The interval is between two of the values, so it holds for any distribution: how many lie below the median is binomial. */
export function medianOf(values: readonly number[]): Estimate {
  const sorted = Float64Array.from(values).sort();
  const count = sorted.length;
  let [outside, logChance] = [0, -count * Math.LN2];
  for (let tail = Math.exp(logChance); tail <= 0.025; tail += Math.exp(logChance)) {
    outside++;
    logChance += Math.log((count - outside + 1) / outside);
  }
  return { value: median(values), ...(outside > 0 && { low: sorted[outside - 1], high: sorted[count - outside] }) };
}

/** The interval is Student's, on the logarithms. */
export function geometricMeanOf(values: readonly number[]): Estimate {
  const [value, count] = [geometricMean(values), values.length];
  if (count < 2) return { value };
  const variance = sum(values.map((each) => Math.log(each / value) ** 2)) / (count - 1);
  const factor = Math.exp(studentQuantile(count - 1) * Math.sqrt(variance / count));
  return { value, low: value / factor, high: value * factor };
}

const FIRST_STUDENT_QUANTILES = [12.706, 4.303, 3.182, 2.776, 2.571];

/** The 97.5% quantile of Student's t. Beyond the table, the start of its series in 1/freedom is right to 0.05%. */
function studentQuantile(freedom: number): number {
  return FIRST_STUDENT_QUANTILES[freedom - 1] ?? 1.96 + (2.3724 + (2.8227 + 2.5561 / freedom) / freedom) / freedom;
}

/**
 * The exponent k of the least-squares fit of cost = c * size^k, and half the width of its 95% confidence interval.
 * Undefined if the points are too few, or their sizes too alike, to tell.
 */
export function growthExponent(
  points: readonly { size: number; cost: number }[],
): { value: number; error: number } | undefined {
  const timed = points.filter(({ cost }) => cost > 0);
  const sizes = centred(timed.map(({ size }) => Math.log(size)));
  const costs = centred(timed.map(({ cost }) => Math.log(cost)));
  const freedom = timed.length - 2;
  if (freedom < 1 || quantile(sizes, 1) - quantile(sizes, 0) < Math.LN2) return undefined;
  const spread = sum(sizes.map((size) => size ** 2));
  const value = sum(sizes.map((size, index) => size * costs[index])) / spread;
  const residual = sum(sizes.map((size, index) => (costs[index] - value * size) ** 2));
  return { value, error: studentQuantile(freedom) * Math.sqrt(residual / freedom / spread) };
}

function centred(values: readonly number[]): number[] {
  const mean = sum(values) / values.length;
  return values.map((value) => value - mean);
}
