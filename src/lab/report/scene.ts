import type { Diagnostic } from "../../spirv/diagnostic.js";
import type { BlockMark } from "../graph/dot.js";
import { faultMarks } from "../graph/faults.js";
import { codeOf, type FunctionGraph } from "../graph/model.js";
import { formatNumber } from "../table.js";
import { isFaulty, lastStep, type Report } from "./data.js";

/** A function as one step left it. */
export interface Version {
  readonly graph: FunctionGraph;
  readonly lines: readonly string[];
  readonly faults: readonly Diagnostic[];
}

/** Two versions of a function, of which one may be lacking. */
export interface Pair {
  readonly name: string;
  readonly before?: Version;
  readonly after?: Version;
}

/** What the viewer shows at one time: the input, one step, or the results of two orders. */
export interface Scene {
  readonly kind: "input" | "step" | "results";
  readonly heading: string;
  readonly note: string;
  readonly faults: readonly Diagnostic[];
  readonly error?: string;
  readonly pairs: readonly Pair[];
  /** Lines with the same key count as the same. */
  readonly keyOf: (line: string) => string;
}

/** `prefix` names the order, if there are two. */
export function stepScene({ steps, versions, lines }: Report, index: number, prefix = ""): Scene {
  const { label, bytes, milliseconds, changes, faults, error } = steps[index];
  const pairs = changes.map((change) => {
    const before = change.before === undefined ? undefined : { graph: versions[change.before], lines, faults: [] };
    const after = change.after === undefined ? undefined : { graph: versions[change.after], lines, faults };
    return index === 0 ? pairOf(before, after, "", "") : pairOf(before, after, " (removed)", " (new)");
  });
  const note = `${formatNumber(bytes)} bytes${index > 0 ? `, ${formatNumber(milliseconds)} ms` : ""}`;
  const heading = `${prefix}${index}. ${label}`;
  return { kind: index === 0 ? "input" : "step", heading, note, faults, error, pairs, keyOf: (line) => line };
}

/** The functions in which the results of two orders differ. Each order numbers new results in its own way. */
export function resultsScene(a: Report, b: Report): Scene {
  const isNew = (id: number): boolean => id >= a.firstNewId;
  const keyOf = (line: string): string => line.replace(/%(\d+)\b/g, (id, digits) => (isNew(Number(digits)) ? "%" : id));
  const textOf = (version: Version): string => listingOf(version).map(keyOf).join("\n");
  const identityOf = (version: Version): string | number =>
    isNew(version.graph.id) ? textOf(version) : version.graph.id;
  const unpaired = new Map<string | number, Version[]>();
  for (const version of finalVersions(b)) {
    const identity = identityOf(version);
    unpaired.set(identity, [...(unpaired.get(identity) ?? []), version]);
  }
  const all: (Version | undefined)[][] = finalVersions(a).map((each) => [
    each,
    unpaired.get(identityOf(each))?.shift(),
  ]);
  for (const version of [...unpaired.values()].flat()) all.push([undefined, version]);
  const pairs = all
    .filter(([inA, inB]) => !inA || !inB || textOf(inA) !== textOf(inB))
    .map(([inA, inB]) => pairOf(inA, inB, " (only in A)", " (only in B)"));
  const verdict = pairs.length === 0 ? "No other difference." : "";
  const stopped = [a, b].some((report) => isFaulty(lastStep(report))) ? "An order stopped at a fault." : "";
  const note = `Ids that passes made are not compared. ${verdict} ${stopped}`.trim();
  return { kind: "results", heading: "The results of A and B", note, faults: [], pairs, keyOf };
}

function pairOf(before: Version | undefined, after: Version | undefined, ifGone: string, ifNew: string): Pair {
  return { name: `${(after ?? before)?.graph.name}${!after ? ifGone : !before ? ifNew : ""}`, before, after };
}

function finalVersions(report: Report): Version[] {
  const live = new Set<number>();
  for (const { before, after } of report.steps.flatMap(({ changes }) => changes)) {
    if (before !== undefined) live.delete(before);
    if (after !== undefined) live.add(after);
  }
  return [...live].map((at) => ({ graph: report.versions[at], lines: report.lines, faults: lastStep(report).faults }));
}

export function listingOf(version: Version | undefined): string[] {
  return version ? codeOf(version.graph).map((line) => version.lines[line]) : [];
}

/** Marks the blocks of a version that are at fault, that `other` lacks, or that it has with different code. */
export function blockMarks(
  { kind, keyOf }: Scene,
  version: Version,
  other: Version | undefined,
  lacking: BlockMark,
): Map<number, BlockMark> {
  const blockTexts = ({ graph, lines }: Version): string[][] =>
    graph.blocks.map(({ code }) => code.map((line) => keyOf(lines[line])));
  const marks = new Map<number, BlockMark>();
  if (kind !== "input") {
    const others = other ? blockTexts(other) : [];
    const [labels, texts] = [new Set(others.map(([label]) => label)), new Set(others.map((text) => text.join("\n")))];
    blockTexts(version).forEach((text, index) => {
      if (!texts.has(text.join("\n")))
        marks.set(version.graph.blocks[index].id, labels.has(text[0]) ? "changed" : lacking);
    });
  }
  return new Map([...marks, ...faultMarks(version.graph, version.faults, version.lines)]);
}
