import { floatFormat } from "../eval/float-formats.js";
import { wrap } from "../eval/value.js";
import { type Inst, NONE } from "../ir/handles.js";
import { Decoration, ExecutionModel } from "../spirv/enums.js";
import { AccessRewriter } from "./access-rewriter.js";
import type { Link } from "./matching.js";
import type { Access, Port, Side } from "./side.js";
import { isLeaf, lanesIn, type Part } from "./varyings.js";
import { writtenValues } from "./written-values.js";

interface Component {
  readonly leaf: Part;
  readonly lane: number;
}

/** The bits of a constant, or another input that holds the same. */
type StandIn = bigint | Component;
type StandIns = Map<Part, (StandIn | undefined)[]>;

/**
 * Makes the consumer use a constant where the producer writes one, and read only one of several outputs that are equal.
 * The declarations stay.
 */
export function forwardValues(link: Link, strictFloat: boolean): void {
  const { consumer } = link;
  const standIns = standInsOf(link, strictFloat);
  for (const port of consumer.ports) {
    for (const access of port.accesses) {
      const gains = [...access.reads].some(([leaf, lanes]) =>
        lanesIn(lanes).some((lane) => standIns.get(leaf)?.[lane] !== undefined),
      );
      if (gains && !access.isPinned) rewriteLoad(consumer, port, access, standIns);
    }
  }
}

function standInsOf({ producer, consumer, sources }: Link, strictFloat: boolean): StandIns {
  const written = writtenValues(producer);
  const pinned = new Set(consumer.pinnedParts().flatMap(({ leaves }) => leaves));
  const standIns: StandIns = new Map();
  const firsts = new Map<string, Component>();
  // What has to stay anyway comes first, so that it stands in for the others.
  for (const leaf of consumer.leaves.sort((a, b) => Number(pinned.has(b)) - Number(pinned.has(a)))) {
    const source = sources.get(leaf) as Part;
    // Reading such an input makes the shader run for each sample.
    if (consumer.ownerOf(leaf).isOpaque || leaf.qualifiers.has(Decoration.Sample)) continue;
    const ofLeaf: (StandIn | undefined)[] = [];
    standIns.set(leaf, ofLeaf);
    for (const lane of lanesIn(consumer.reads.of(leaf))) {
      const { bits, history } = written.get(source)?.[lane] ?? {};
      if (bits !== undefined && arrivesUnchanged(consumer, leaf, bits, strictFloat)) ofLeaf[lane] = bits;
      else if (history !== undefined) {
        const key = [kindOf(producer, source), kindOf(consumer, leaf), history].join(" | ");
        ofLeaf[lane] = firsts.get(key);
        if (!firsts.has(key)) firsts.set(key, { leaf, lane });
      }
    }
  }
  return standIns;
}

/** Interpolating a constant may round it, and makes a NaN of an infinity. */
function arrivesUnchanged(
  { ir, stage }: Side,
  { type, qualifiers }: Part,
  bits: bigint,
  strictFloat: boolean,
): boolean {
  const isCopied = [Decoration.Flat, Decoration.PerVertexKHR, Decoration.PerPrimitiveEXT].some((kind) =>
    qualifiers.has(kind),
  );
  if (stage.model !== ExecutionModel.Fragment || isCopied || bits === 0n) return true;
  const width = ir.types.width(type);
  return !strictFloat && Number.isFinite(floatFormat(width).decode(wrap(bits, width)));
}

/** Equal for leaves of one side that are carried and interpolated alike. */
function kindOf(side: Side, leaf: Part): string {
  const qualifiers = [...leaf.qualifiers].sort(([a], [b]) => a - b);
  const { types } = side.ir;
  return [types.scalarOf(leaf.type), types.partCount(side.ownerOf(leaf).vertices), ...qualifiers].join(" ");
}

function rewriteLoad(consumer: Side, port: Port, access: Access, standIns: StandIns): void {
  const { ir } = consumer;
  const rewriter = new AccessRewriter(ir, port, access);
  rewriter.replaceLoad((part, vertex) => {
    if (!access.reads.touches(part)) return ir.constants.undef(part.type);
    if (!isLeaf(part)) return NONE;
    const load = (leaf: Part): Inst =>
      rewriter.load(rewriter.pointer(consumer.ownerOf(leaf).variable, vertex, leaf.path));
    return rewriter.vectorOf(part, (lane) => {
      if (!(access.reads.of(part) & (1 << lane))) return NONE;
      const standIn = standIns.get(part)?.[lane] ?? { leaf: part, lane };
      if (typeof standIn === "bigint") return ir.constants.scalar(ir.types.scalarOf(part.type), standIn);
      return rewriter.laneOf(load(standIn.leaf), standIn.lane);
    });
  });
}
