import { diffArrays } from "diff";

/** Lines that a diff keeps, or that it replaces. One side of a replacement may be empty. */
export interface Hunk {
  readonly isSame: boolean;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

/** Myers's algorithm is quadratic in the edits. Past this time, one side is shown as replacing the other whole. */
const MOST_MILLISECONDS = 1000;

/** Lines count as the same if `keyOf` gives the same for them. */
export function diffLines(
  before: readonly string[],
  after: readonly string[],
  keyOf: (line: string) => string = (line) => line,
): Hunk[] {
  const parts = diffArrays(before.map(keyOf), after.map(keyOf), { timeout: MOST_MILLISECONDS });
  if (!parts) return [{ isSame: false, before, after }];
  const hunks: Hunk[] = [];
  let [inBefore, inAfter] = [0, 0];
  for (const { added, removed, count } of parts) {
    const isSame = !added && !removed;
    const joined = !isSame && hunks.at(-1)?.isSame === false ? hunks.pop() : undefined;
    const [beforeEnd, afterEnd] = [inBefore + (added ? 0 : count), inAfter + (removed ? 0 : count)];
    hunks.push({
      isSame,
      before: before.slice(inBefore - (joined?.before.length ?? 0), beforeEnd),
      after: after.slice(inAfter - (joined?.after.length ?? 0), afterEnd),
    });
    [inBefore, inAfter] = [beforeEnd, afterEnd];
  }
  return hunks;
}
