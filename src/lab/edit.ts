import { type Draft, enablePatches, Immer, type Patch } from "immer";
import type { Pipeline } from "../pipeline/pipeline.js";

export type { Patch };
export type PipelineDraft = Draft<Pipeline>;

/** A pipeline, with the record of how it was derived from another. */
export interface PipelineEdit {
  readonly pipeline: Pipeline;
  readonly patches: readonly Patch[];
  /** Leads back to the original. */
  readonly inversePatches: readonly Patch[];
}

let instance: Immer | undefined;

/** An instance of our own, so that a user's settings of immer and ours do not meet. */
function immer(): Immer {
  if (!instance) enablePatches();
  instance ??= new Immer();
  return instance;
}

/** Edits a draft like any array. The original stays as it is, and shares its untouched steps with the result. */
export function editPipeline(original: Pipeline, edit: (draft: PipelineDraft) => unknown): PipelineEdit {
  const [pipeline, patches, inversePatches] = immer().produceWithPatches(original, (draft) => {
    edit(draft);
  });
  return { pipeline, patches, inversePatches };
}

export function applyPipelinePatches(pipeline: Pipeline, patches: readonly Patch[]): Pipeline {
  return immer().applyPatches(pipeline, patches);
}
