import { current } from "immer";
import type { PassStep, Pipeline } from "../../pipeline/pipeline.js";
import type { Random } from "../../spirv/random.js";
import { editPipeline, type PipelineDraft, stepLists } from "../edit.js";
import { type Candidate, passCount, type Trial } from "./trial.js";

/** What a search may build its orders from. */
export interface Space {
  readonly passes: readonly PassStep[];
  /** Edits add no passes to an order of this length. */
  readonly maxLength: number;
}

/** Edits a list of steps that is not empty. */
type Mutation = (list: PipelineDraft, random: Random, space: Space) => void;

const LONGEST_RUN = 6;

const insert: Mutation = (list, random, space) => {
  list.splice(random.below(list.length + 1), 0, random.pick(space.passes));
};

const repeatRun: Mutation = (list, random) => {
  const start = random.below(list.length);
  const run = current(list).slice(start, start + 1 + random.below(LONGEST_RUN));
  list.splice(start + 1 + random.below(list.length - start), 0, ...run);
};

const remove: Mutation = (list, random) => {
  list.splice(random.below(list.length), 1);
};

const replace: Mutation = (list, random, space) => {
  list[random.below(list.length)] = random.pick(space.passes);
};

const move: Mutation = (list, random) => {
  const moved = list.splice(random.below(list.length), 1);
  list.splice(random.below(list.length + 1), 0, ...moved);
};

const KEEPING_LENGTH = [remove, remove, replace, move, move];
const ALL = [insert, insert, insert, repeatRun, ...KEEPING_LENGTH];

/** Applies random edits to a draft. Each picks the pipeline itself or the body of a loop, longer ones more often. */
function mutateDraft(draft: PipelineDraft, edits: number, random: Random, space: Space): void {
  for (let edit = 0; edit < edits; edit++) {
    const steps = current(draft);
    const lists = steps.every((step) => step.kind === "pass") ? [draft] : stepLists(draft);
    const list = random.pick(lists.flatMap((each) => new Array<PipelineDraft>(each.length + 1).fill(each)));
    const choices = passCount(steps) < space.maxLength ? ALL : KEEPING_LENGTH;
    (list.length === 0 ? insert : random.pick(choices))(list, random, space);
  }
}

export function mutate(parent: Trial, edits: number, random: Random, space: Space): Candidate {
  return derive(parent, (draft) => mutateDraft(draft, edits, random, space));
}

/** The head of one order and the tail of another, cut at the same fraction of each, and then edited. */
export function crossOver(head: Trial, tail: Trial, edits: number, random: Random, space: Space): Candidate {
  const fraction = random.below(101) / 100;
  const cut = (pipeline: Pipeline): number => Math.round(fraction * pipeline.length);
  return derive(head, (draft) => {
    draft.splice(cut(head.pipeline), draft.length, ...(tail.pipeline.slice(cut(tail.pipeline)) as PipelineDraft));
    mutateDraft(draft, edits, random, space);
  });
}

export function derive(parent: Trial, edit: (draft: PipelineDraft) => unknown): Candidate {
  const { pipeline, patches } = editPipeline(parent.pipeline, edit);
  return { pipeline, origin: { parent: parent.index, patches } };
}
