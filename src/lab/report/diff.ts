export interface DiffLine {
  readonly kind: "same" | "added" | "removed";
  readonly line: number;
}

type Range = readonly [beforeStart: number, beforeEnd: number, afterStart: number, afterEnd: number];

/** Anchors are sought in ranges between anchors only this deep, which keeps the whole at n log n. */
const MAX_DEPTH = 4;

/** Patience diff of two lists of line numbers. It suits assembly, in which most lines define an id of their own. */
export function diffLines(before: readonly number[], after: readonly number[]): DiffLine[] {
  const result: DiffLine[] = [];
  const emit = (kind: DiffLine["kind"], lines: readonly number[], start: number, end: number): void => {
    for (let at = start; at < end; at++) result.push({ kind, line: lines[at] });
  };
  const compare = ([start, end, afterStart, afterEnd]: Range, depth: number): void => {
    let [i, j, tail] = [start, afterStart, 0];
    while (i < end && j < afterEnd && before[i] === after[j]) [i, j] = [i + 1, j + 1];
    while (i < end - tail && j < afterEnd - tail && before[end - tail - 1] === after[afterEnd - tail - 1]) tail++;
    emit("same", before, start, i);
    const found = depth < MAX_DEPTH ? anchors(before, after, [i, end - tail, j, afterEnd - tail]) : [];
    for (const [anchor, afterAnchor] of found) {
      compare([i, anchor, j, afterAnchor], depth + 1);
      emit("same", before, anchor, anchor + 1);
      [i, j] = [anchor + 1, afterAnchor + 1];
    }
    if (found.length > 0) compare([i, end - tail, j, afterEnd - tail], depth + 1);
    else {
      emit("removed", before, i, end - tail);
      emit("added", after, j, afterEnd - tail);
    }
    emit("same", before, end - tail, end);
  };
  compare([0, before.length, 0, after.length], 0);
  return result;
}

/** The longest run, in order on both sides, of lines that each side has exactly once. */
function anchors(before: readonly number[], after: readonly number[], range: Range): [number, number][] {
  if (range[0] === range[1] || range[2] === range[3]) return [];
  const inAfter = uniquePositions(after, range[2], range[3]);
  const pairs: [number, number][] = [];
  for (const [line, position] of uniquePositions(before, range[0], range[1])) {
    const other = inAfter.get(line) ?? -1;
    if (position >= 0 && other >= 0) pairs.push([position, other]);
  }
  const pileTops: number[] = [];
  const previous = pairs.map(([, position], index) => {
    let [low, high] = [0, pileTops.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pairs[pileTops[middle]][1] < position) low = middle + 1;
      else high = middle;
    }
    pileTops[low] = index;
    return pileTops[low - 1] ?? -1;
  });
  const run: [number, number][] = [];
  for (let index = pileTops.at(-1) ?? -1; index >= 0; index = previous[index]) run.push(pairs[index]);
  return run.reverse();
}

/** The position of each line, or -1 if it occurs more than once. */
function uniquePositions(lines: readonly number[], start: number, end: number): Map<number, number> {
  const positions = new Map<number, number>();
  for (let at = start; at < end; at++) positions.set(lines[at], positions.has(lines[at]) ? -1 : at);
  return positions;
}
