const MAX_TYPED_LENGTH = 100;

/** The candidate that was most likely meant, if any is close. */
export function closest(typed: string, candidates: Iterable<string>): string | undefined {
  if (typed.length > MAX_TYPED_LENGTH) return undefined;
  const wanted = typed.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.max(1, Math.floor(typed.length / 3)) + 1;
  let completion: string | undefined;
  for (const candidate of candidates) {
    const folded = candidate.toLowerCase();
    if (typed.length > 4 && folded.startsWith(wanted)) completion ??= candidate;
    if (Math.abs(folded.length - wanted.length) >= bestDistance) continue;
    const distance = editDistance(wanted, folded);
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return bestDistance <= 2 ? (best ?? completion) : (completion ?? best);
}

/** The end of a message about an unknown name: a suggestion, or nothing. */
export function didYouMean(typed: string, candidates: Iterable<string>): string {
  const best = closest(typed, candidates);
  return best === undefined ? "" : `; did you mean ${best}?`;
}

/** Insertions, deletions, replacements and swaps of neighbours each count one. */
function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + Number(a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    [older, previous] = [previous, row];
  }
  return previous[b.length];
}
