import { callSitesOf } from "../../analysis/call-graph.js";
import { type EntryPoint, entryPoints } from "../../ir/entry-points.js";
import { type Fn, type Inst, NONE, Section } from "../../ir/handles.js";
import { type ExecutionMode, ExecutionModel, OperandKind } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";
import { OpExecutionMode } from "../../spirv/operand-names.js";
import type { FaultDetails, Validation } from "../context.js";
import { enumerantList, perRun } from "../environment/run.js";

/** Sets of execution models, as masks. */
export enum Stage {
  Vertex = 1 << 0,
  Control = 1 << 1,
  Evaluation = 1 << 2,
  Geometry = 1 << 3,
  Fragment = 1 << 4,
  Compute = 1 << 5,
  Kernel = 1 << 6,
  TaskNV = 1 << 7,
  MeshNV = 1 << 8,
  RayGeneration = 1 << 9,
  Intersection = 1 << 10,
  AnyHit = 1 << 11,
  ClosestHit = 1 << 12,
  Miss = 1 << 13,
  Callable = 1 << 14,
  TaskEXT = 1 << 15,
  MeshEXT = 1 << 16,
  All = (1 << 17) - 1,
  Tessellation = Control | Evaluation,
  Task = TaskNV | TaskEXT,
  Mesh = MeshNV | MeshEXT,
  /** The shader stages that run in workgroups. */
  Workgroups = Compute | Task | Mesh,
  Hit = AnyHit | ClosestHit,
  RayTracing = RayGeneration | Intersection | Hit | Miss | Callable,
  /** The stages that can start a ray. */
  Tracing = RayGeneration | ClosestHit | Miss,
}

/** In the order of the bits of `Stage`. */
const MODELS: readonly ExecutionModel[] = [
  ExecutionModel.Vertex,
  ExecutionModel.TessellationControl,
  ExecutionModel.TessellationEvaluation,
  ExecutionModel.Geometry,
  ExecutionModel.Fragment,
  ExecutionModel.GLCompute,
  ExecutionModel.Kernel,
  ExecutionModel.TaskNV,
  ExecutionModel.MeshNV,
  ExecutionModel.RayGenerationKHR,
  ExecutionModel.IntersectionKHR,
  ExecutionModel.AnyHitKHR,
  ExecutionModel.ClosestHitKHR,
  ExecutionModel.MissKHR,
  ExecutionModel.CallableKHR,
  ExecutionModel.TaskEXT,
  ExecutionModel.MeshEXT,
];

export interface Entry extends EntryPoint {
  /** One bit, or none for a model outside the grammar. */
  readonly stage: Stage;
  /** The instructions that set the execution modes of its function. */
  readonly modes: readonly Inst[];
}

export const entriesOf = perRun(({ ir }): Entry[] => {
  const modes = new Map<Inst, Inst[]>();
  const entries = entryPoints(ir).map((entry): Entry => {
    const own = modes.get(entry.fn) ?? [];
    modes.set(entry.fn, own);
    const { inst, model, fn, name } = entry;
    const stage = MODELS.includes(model) ? 1 << MODELS.indexOf(model) : 0;
    return { inst, model, fn, name, interface: entry.interface, stage, modes: own };
  });
  for (const mode of ir.children(Section.ExecutionModes))
    modes.get(ir.operand(mode, OpExecutionMode.EntryPoint))?.push(mode);
  return entries;
});

export function findMode({ ir }: Validation, entry: Entry, mode: ExecutionMode): Inst {
  return entry.modes.find((inst) => ir.literal(inst, OpExecutionMode.Mode) === mode) ?? NONE;
}

/** Every stage that has an entry point. */
export const stagesOfModule = perRun((v): number => entriesOf(v).reduce((mask, entry) => mask | entry.stage, 0));

const callersByFunction = perRun((v): Map<Fn, Entry[]> => {
  const { ir } = v;
  // Unlike the optimizer's call graph, a static call tree leaves out a function that is only enqueued or pointed to.
  const callees = new Map(ir.functions().map((fn) => [fn, new Set<Fn>()]));
  for (const fn of callees.keys()) for (const call of callSitesOf(ir, fn)) callees.get(ir.functionOf(call))?.add(fn);
  const callers = new Map<Fn, Entry[]>();
  for (const entry of entriesOf(v)) {
    const tree = new Set([entry.fn]);
    for (const fn of tree) {
      for (const callee of callees.get(fn) ?? []) tree.add(callee);
      const list = callers.get(fn);
      if (list) list.push(entry);
      else callers.set(fn, [entry]);
    }
  }
  return callers;
});

/** The entry points whose static call tree holds an instruction. */
export function entriesReaching(v: Validation, inst: Inst): readonly Entry[] {
  return callersByFunction(v).get(v.ir.functionOf(inst)) ?? [];
}

/** An entry point outside the allowed stages that reaches an instruction. The call graph is built only if one may. */
export function entryOutside(v: Validation, inst: Inst, allowed: number): Entry | undefined {
  if ((stagesOfModule(v) & ~allowed) === 0) return undefined;
  return entriesReaching(v, inst).find((entry) => (entry.stage & ~allowed) !== 0);
}

/** Reports an instruction that an entry point outside the allowed stages reaches. */
export function limitStages(v: Validation, inst: Inst, allowed: number, subject: string, details?: FaultDetails): void {
  const entry = entryOutside(v, inst, allowed);
  if (!entry) return;
  const message = `${subject} is only for ${stageList(allowed)}, but is reached from ${entryName(v, entry)}`;
  v.fault(inst, "stage/not-allowed", message, details);
}

export function stageList(stages: number): string {
  const models = MODELS.filter((_, bit) => stages & (1 << bit));
  return enumerantList(OperandKind.ExecutionModel, models);
}

export function entryName(v: Validation, entry: Entry): string {
  return `the ${enumerantName(OperandKind.ExecutionModel, entry.model)} entry point ${v.name(entry.fn)}`;
}

/** The entry points that statically use a global. */
export function entriesUsing(v: Validation, global: Inst): Set<Entry> {
  return new Set(usesInCode(v, global).flatMap((use) => entriesReaching(v, use)));
}

/** The instructions in functions that name a global, through other globals too. One is kept for each function. */
export function usesInCode({ ir }: Validation, global: Inst): Inst[] {
  const uses: Inst[] = [];
  const functions = new Set<Fn>();
  const globals = new Set([global]);
  let previous: Fn = NONE;
  for (const each of globals) {
    for (let use = ir.uses.first(each); use; use = ir.uses.next(use)) {
      const user = ir.uses.user(use);
      const fn = ir.functionOf(user);
      if (!fn && ir.parent(user) === Section.Globals) globals.add(user);
      if (!fn || fn === previous || functions.has(fn)) continue;
      previous = fn;
      functions.add(fn);
      uses.push(user);
    }
  }
  return uses;
}
