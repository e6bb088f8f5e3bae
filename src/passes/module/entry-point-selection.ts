import { type EntryPoint, entryPoints } from "../../ir/entry-points.js";
import type { Ir } from "../../ir/ir.js";
import { ExecutionModel, OperandKind } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";
import { quoted } from "../../spirv/strings.js";
import { refuse } from "../refusal.js";

/** glslang's names for the stages. */
const SHORT_STAGES: Readonly<Record<string, readonly ExecutionModel[]>> = {
  vert: [ExecutionModel.Vertex],
  tesc: [ExecutionModel.TessellationControl],
  tese: [ExecutionModel.TessellationEvaluation],
  geom: [ExecutionModel.Geometry],
  frag: [ExecutionModel.Fragment],
  comp: [ExecutionModel.GLCompute],
  task: [ExecutionModel.TaskEXT, ExecutionModel.TaskNV],
  mesh: [ExecutionModel.MeshEXT, ExecutionModel.MeshNV],
  rgen: [ExecutionModel.RayGenerationKHR],
  rint: [ExecutionModel.IntersectionKHR],
  rahit: [ExecutionModel.AnyHitKHR],
  rchit: [ExecutionModel.ClosestHitKHR],
  rmiss: [ExecutionModel.MissKHR],
  rcall: [ExecutionModel.CallableKHR],
};
const MAX_LISTED = 8;

/** The one entry point that `NAME` or `NAME:STAGE` means; without either, the module's only one. */
export function selectEntryPoint(ir: Ir, text: string | undefined): EntryPoint {
  const entries = entryPoints(ir);
  // A name may hold colons itself, as Rust's paths do.
  const named = entries.filter(({ name }) => text === undefined || name === text);
  const found = named.length > 0 ? named : entries.filter((entry) => isNameAndStageOf(entry, text ?? ""));
  if (found.length === 1) return found[0];
  const what = text === undefined ? "" : ` called ${quoted(text)}`;
  if (found.length > 1) refuse(ir, `the module has ${found.length} entry points${what}: name one of ${list(found)}`);
  refuse(ir, `the module has no entry point${what}${entries.length > 0 ? `, only ${list(entries)}` : ""}`);
}

function isNameAndStageOf({ name, model }: EntryPoint, text: string): boolean {
  if (!text.startsWith(`${name}:`)) return false;
  const stage = text.slice(name.length + 1).toLowerCase();
  if (Object.hasOwn(SHORT_STAGES, stage)) return SHORT_STAGES[stage].includes(model);
  return enumerantName(OperandKind.ExecutionModel, model).toLowerCase() === stage;
}

function list(entries: readonly EntryPoint[]): string {
  const shown = entries
    .slice(0, MAX_LISTED)
    .map(({ name, model }) => quoted(`${name}:${enumerantName(OperandKind.ExecutionModel, model)}`));
  return shown.join(", ") + (entries.length > MAX_LISTED ? ` and ${entries.length - MAX_LISTED} more` : "");
}
