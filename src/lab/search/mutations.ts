import { current } from "immer";
import type { PassStep, Pipeline } from "../../pipeline/pipeline.js";
import type { Random } from "../../spirv/random.js";
import { editPipeline, type PipelineDraft } from "../edit.js";
import { type Candidate, passCount, type Trial } from "./trial.js";

/** What a search may build its orders from. */
export interface Space {
  readonly passes: readonly PassStep[];
  /** No edit makes an order longer than this. */
  readonly maxLength: number;
}

type Derived = Required<Candidate>;

/** Edits a list of steps that is not empty. */
type Mutation = (list: PipelineDraft, random: Random, space: Space) => void;

const LONGEST_RUN = 6;

/** A number below `bound`, more often a high one: an edit near the end leaves most of the work shared. */
function latePlace(bound: number, random: Random): number {
  return Math.max(random.below(bound), random.below(bound));
}

const insert: Mutation = (list, random, space) => {
  list.splice(latePlace(list.length + 1, random), 0, random.pick(space.passes));
};

const repeatRun: Mutation = (list, random) => {
  const start = random.below(list.length);
  const run = current(list).slice(start, start + 1 + random.below(LONGEST_RUN));
  list.splice(start + 1 + latePlace(list.length - start, random), 0, ...run);
};

const remove: Mutation = (list, random) => {
  list.splice(latePlace(list.length, random), 1);
};

const replace: Mutation = (list, random, space) => {
  list[latePlace(list.length, random)] = random.pick(space.passes);
};

const move: Mutation = (list, random) => {
  const moved = list.splice(latePlace(list.length, random), 1);
  list.splice(latePlace(list.length + 1, random), 0, ...moved);
};

const KEEPING_LENGTH = [remove, remove, replace, move, move];
const ALL = [insert, insert, insert, repeatRun, ...KEEPING_LENGTH];

/** The place of each list of steps, as the indexes of the loops around it: once for each place to insert a step. */
function listPaths(list: Pipeline, path: readonly number[] = []): (readonly number[])[] {
  const inner = list.flatMap((step, index) => (step.kind === "pass" ? [] : listPaths(step.steps, [...path, index])));
  return inner.concat(new Array(list.length + 1).fill(path));
}

/** Each edit gets a draft of its own, since a loop that one edit inserts is no draft for the next to edit. */
function withRandomEdits(start: Derived, edits: number, random: Random, space: Space): Derived {
  let { pipeline, origin } = start;
  for (let count = 0; count < edits; count++) {
    const path = random.pick(listPaths(pipeline));
    const choices = passCount(pipeline) < space.maxLength ? ALL : KEEPING_LENGTH;
    const edited = editPipeline(pipeline, (draft) => {
      const list = path.reduce((outer, index) => (outer[index] as { steps: PipelineDraft }).steps, draft);
      (list.length === 0 ? insert : random.pick(choices))(list, random, space);
    });
    if (passCount(edited.pipeline) > Math.max(space.maxLength, passCount(pipeline))) continue;
    pipeline = edited.pipeline;
    origin = { parent: origin.parent, patches: [...origin.patches, ...edited.patches] };
  }
  return { pipeline, origin };
}

export function mutate(parent: Trial, edits: number, random: Random, space: Space): Candidate {
  const start = { pipeline: parent.pipeline, origin: { parent: parent.index, patches: [] } };
  return withRandomEdits(start, edits, random, space);
}

/** The head of one order and the tail of another, cut at the same fraction of each, and then edited. */
export function crossOver(head: Trial, tail: Trial, edits: number, random: Random, space: Space): Candidate {
  const fraction = random.below(101) / 100;
  const cut = (pipeline: Pipeline): number => Math.round(fraction * pipeline.length);
  const ending = tail.pipeline.slice(cut(tail.pipeline)) as PipelineDraft;
  const child = derive(head, (draft) => draft.splice(cut(head.pipeline), draft.length, ...ending));
  return withRandomEdits(child, edits, random, space);
}

export function derive(parent: Trial, edit: (draft: PipelineDraft) => unknown): Derived {
  const { pipeline, patches } = editPipeline(parent.pipeline, edit);
  return { pipeline, origin: { parent: parent.index, patches } };
}
