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

/** The exponent k of the best fit of cost = c * size^k, or undefined if the sizes are too alike to tell. */
export function growthExponent(points: readonly { size: number; cost: number }[]): number | undefined {
  const logs = points.filter(({ cost }) => cost > 0).map(({ size, cost }) => [Math.log(size), Math.log(cost)]);
  const sizes = logs.map(([size]) => size);
  if (!(quantile(sizes, 1) - quantile(sizes, 0) >= Math.LN2)) return undefined;
  const mean = sum(sizes) / sizes.length;
  return sum(logs.map(([size, cost]) => (size - mean) * cost)) / sum(sizes.map((size) => (size - mean) ** 2));
}
