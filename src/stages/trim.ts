import { belongsInInterface, entryPoints, setInterface } from "../ir/entry-points.js";
import type { Inst } from "../ir/handles.js";
import { sharesOutputs } from "../ir/stage-interface.js";
import { mayPass, Passage } from "../legality/placement.js";
import { retireVariables } from "../passes/resources/variables.js";
import { Decoration, Op, StorageClass } from "../spirv/enums.js";
import type { Link } from "./matching.js";
import { type Cut, Pieces } from "./pieces.js";
import { LaneSet, type Port, type Side } from "./side.js";
import { allLanes, type Part } from "./varyings.js";

/**
 * Gives a private copy to each output that the producer reads back where the consumer does not, so that reading it no
 * longer keeps it. Outputs that invocations share must go on being read.
 */
export function readBackPrivately(link: Link): void {
  const { ir, stage, ports, reads } = link.producer;
  if (sharesOutputs(stage.model)) return;
  const wanted = wantedLanes(link);
  const isStruct = (type: Inst): boolean => ir.op(type) === Op.TypeStruct;
  // Translators declare no variable of a block's type, so the copy holds the members one by one.
  const splits = ({ type }: Part): boolean => ir.types.contains(type, isStruct);
  const chosen = ports.filter(({ root, isOpaque, isCaptured, accesses }) => {
    if (isOpaque || isCaptured || !mayPass(ir, root.type, Passage.Undef)) return false;
    if (accesses.some(({ isPinned, part }) => isPinned && splits(part))) return false;
    return root.leaves.some((leaf) => reads.of(leaf) & ~wanted.of(leaf));
  });
  for (const port of chosen) {
    const kept = new LaneSet(port.root.leaves.map((leaf) => [leaf, allLanes(ir, leaf)]));
    const copy = new Pieces(ir, port, { storage: StorageClass.Private, kept, splits, nameOf: () => "" });
    for (const access of port.accesses) {
      if (ir.op(access.inst) === Op.Store) copy.repeatStore(access);
      else copy.redirectRead(access);
    }
    const listed = copy.variables.filter((variable) => belongsInInterface(ir, variable));
    for (const entry of entryPoints(ir)) {
      if (entry.model === stage.model) setInterface(ir, entry.inst, [...entry.interface, ...listed]);
    }
  }
}

/** What is to be kept on each side of an interface. */
export interface Trimming {
  readonly outputs: ReadonlyMap<Port, Cut>;
  readonly inputs: ReadonlyMap<Port, Cut>;
}

/** Lists the variables that lose something, and those that must be taken apart to go on matching them. */
export function planTrimming(link: Link): Trimming {
  const { producer, consumer, sources } = link;
  const sourceOf = (leaf: Part): Part => sources.get(leaf) as Part;
  const kept = keptLanes(link);
  const outputs = new Map<Port, Cut>();
  for (const port of producer.ports.filter(({ root }) => losesLanes(producer, root, kept))) {
    outputs.set(port, { storage: StorageClass.Output, kept, splits: () => false, nameOf: ({ name }) => name });
  }
  const inputs = new Map<Port, Cut>();
  const pinned = new Set(consumer.pinnedParts());
  for (const port of consumer.ports) {
    const { root } = port;
    const isUsed = root.leaves.some((leaf) => neededLanes(consumer, leaf) !== 0);
    const own = new LaneSet(
      root.leaves.map((leaf) => [leaf, isUsed ? kept.of(sourceOf(leaf)) & allLanes(consumer.ir, leaf) : 0]),
    );
    // A block links only with a block.
    const followsSplit =
      consumer.ir.op(root.type) === Op.TypeStruct &&
      !pinned.has(root) &&
      root.leaves.some((leaf) => outputs.has(producer.ownerOf(sourceOf(leaf))));
    if (!followsSplit && !losesLanes(consumer, root, own)) continue;
    // Older GLSL links by name, so a piece is called what the producer calls it.
    const nameOf = (part: Part): string => (part !== root && counterpart(link, part).name) || part.name;
    inputs.set(port, { storage: StorageClass.Input, kept: own, splits: (part) => part === root, nameOf });
  }
  return { outputs, inputs };
}

/** Replaces each of the variables by its pieces. */
export function trim({ ir }: Side, cuts: ReadonlyMap<Port, Cut>): void {
  const successors = new Map<Inst, Inst[]>();
  for (const [port, cut] of cuts) {
    const pieces = new Pieces(ir, port, cut);
    for (const access of port.accesses) {
      if (ir.op(access.inst) !== Op.Store) pieces.redirectRead(access);
      else {
        pieces.repeatStore(access);
        ir.erase(access.inst);
      }
    }
    for (const chain of port.chains) ir.erase(chain);
    successors.set(port.variable, pieces.variables);
  }
  retireVariables(ir, successors);
}

function losesLanes({ ir }: Side, part: Part, kept: LaneSet): boolean {
  return part.leaves.some((leaf) => kept.of(leaf) !== allLanes(ir, leaf));
}

/** An input with Sample makes the shader run for each sample by being there, so some of it stays. */
function neededLanes({ reads }: Side, input: Part): number {
  return reads.of(input) || Number(input.qualifiers.has(Decoration.Sample));
}

/** The components of the outputs that the consumer needs. */
function wantedLanes({ consumer, sources }: Link): LaneSet {
  return new LaneSet([...sources].map(([input, output]) => [output, neededLanes(consumer, input)]));
}

/** The components of the outputs that must stay. */
function keptLanes(link: Link): LaneSet {
  const { producer, consumer, sources } = link;
  const kept = wantedLanes(link);
  for (const [leaf, lanes] of producer.reads) kept.add(leaf, lanes);
  for (const { root, isCaptured } of producer.ports) {
    for (const leaf of isCaptured ? root.leaves : []) kept.add(leaf, allLanes(producer.ir, leaf));
  }
  // Of each group, all components stay if any does.
  const groups = [
    ...producer.pinnedParts().map(({ leaves }) => leaves.map((leaf) => [leaf, allLanes(producer.ir, leaf)] as const)),
    ...consumer
      .pinnedParts()
      .map(({ leaves }) => leaves.map((leaf) => [sources.get(leaf) as Part, allLanes(consumer.ir, leaf)] as const)),
  ];
  for (let isSettled = false; !isSettled; ) {
    isSettled = true;
    const keep = (leaf: Part, lanes: number): void => {
      isSettled &&= (lanes & ~kept.of(leaf)) === 0;
      kept.add(leaf, lanes);
    };
    for (const group of groups.filter((each) => each.some(([leaf]) => kept.of(leaf)))) {
      for (const [leaf, lanes] of group) keep(leaf, lanes);
    }
    // A shorter vector matches the start of a longer one, and a scalar does not.
    for (const [input, output] of sources) {
      if (kept.of(output) > allLanes(consumer.ir, input)) keep(output, allLanes(consumer.ir, input));
    }
  }
  return kept;
}

/** The part of an output that feeds a part of an input: as far above its first leaf as the input's is. */
function counterpart({ producer, sources }: Link, { leaves: [first], path }: Part): Part {
  const source = sources.get(first) as Part;
  const depth = Math.max(source.path.length - (first.path.length - path.length), 0);
  return source.path.slice(0, depth).reduce((part, index) => part.children[index], producer.ownerOf(source).root);
}
