import { type Inst, NONE, Section } from "../../ir/handles.js";
import { BuiltIn, Capability, Decoration, ExecutionMode as Mode, Op, OperandKind } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";
import { OpDecorate, OpExecutionMode, Parameter } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { enumerantList, hasSeveralBits, perRun, standalone } from "../environment/run.js";
import { type Entry, entriesOf, entryName, findMode, Stage, stageList } from "./stages.js";

const SPACINGS = [Mode.SpacingEqual, Mode.SpacingFractionalEven, Mode.SpacingFractionalOdd];
const VERTEX_ORDERS = [Mode.VertexOrderCw, Mode.VertexOrderCcw];
const ORIGINS = [Mode.OriginUpperLeft, Mode.OriginLowerLeft];
const DEPTH_PROMISES = [Mode.DepthGreater, Mode.DepthLess, Mode.DepthUnchanged];
const FRONT_STENCILS = [Mode.StencilRefUnchangedFrontAMD, Mode.StencilRefGreaterFrontAMD, Mode.StencilRefLessFrontAMD];
const BACK_STENCILS = [Mode.StencilRefUnchangedBackAMD, Mode.StencilRefGreaterBackAMD, Mode.StencilRefLessBackAMD];
const GEOMETRY_INPUTS = [Mode.InputPoints, Mode.InputLines, Mode.InputLinesAdjacency, Mode.InputTrianglesAdjacency];
const STRIPS = [Mode.OutputLineStrip, Mode.OutputTriangleStrip];
const MESH_PRIMITIVES = [Mode.OutputLinesEXT, Mode.OutputTrianglesEXT];
const NODE_LAUNCHES = [Mode.CoalescingAMDX, Mode.StaticNumWorkgroupsAMDX, Mode.MaxNumWorkgroupsAMDX];
export const INTERLOCKS = [
  Mode.PixelInterlockOrderedEXT,
  Mode.PixelInterlockUnorderedEXT,
  Mode.SampleInterlockOrderedEXT,
  Mode.SampleInterlockUnorderedEXT,
  Mode.ShadingRateInterlockOrderedEXT,
  Mode.ShadingRateInterlockUnorderedEXT,
];

/** The stages that can have each mode (§3.2.5). A mode that is not listed suits them all. */
const MODE_STAGES: readonly (readonly [number, readonly Mode[]])[] = [
  [Stage.Geometry, [Mode.Invocations, ...GEOMETRY_INPUTS, ...STRIPS]],
  [Stage.Geometry | Stage.Mesh, [Mode.OutputPoints]],
  [Stage.Tessellation, [...SPACINGS, ...VERTEX_ORDERS, Mode.PointMode, Mode.Quads, Mode.Isolines]],
  [Stage.Tessellation | Stage.Geometry, [Mode.Triangles]],
  [Stage.Tessellation | Stage.Geometry | Stage.Mesh, [Mode.OutputVertices]],
  [Stage.Mesh, [...MESH_PRIMITIVES, Mode.OutputPrimitivesEXT]],
  [Stage.Fragment, [...ORIGINS, ...DEPTH_PROMISES, ...INTERLOCKS, ...FRONT_STENCILS, ...BACK_STENCILS]],
  [
    Stage.Fragment,
    [
      Mode.PixelCenterInteger,
      Mode.EarlyFragmentTests,
      Mode.EarlyAndLateFragmentTestsAMD,
      Mode.DepthReplacing,
      Mode.NonCoherentColorAttachmentReadEXT,
      Mode.NonCoherentDepthAttachmentReadEXT,
      Mode.NonCoherentStencilAttachmentReadEXT,
      Mode.PostDepthCoverage,
      Mode.StencilRefReplacingEXT,
      Mode.RequireFullQuadsKHR,
    ],
  ],
  [Stage.Fragment | Stage.Compute, [Mode.QuadDerivativesKHR]],
  [Stage.Kernel, [Mode.LocalSizeHint, Mode.LocalSizeHintId, Mode.VecTypeHint, Mode.ContractionOff]],
  [
    Stage.Kernel,
    [Mode.MaxWorkgroupSizeINTEL, Mode.MaxWorkDimINTEL, Mode.NoGlobalOffsetINTEL, Mode.NumSIMDWorkitemsINTEL],
  ],
  [Stage.Compute, [Mode.CoalescingAMDX]],
  [Stage.Compute | Stage.MeshEXT, [Mode.IsApiEntryAMDX, Mode.ShaderIndexAMDX, ...NODE_LAUNCHES]],
  [Stage.Kernel | Stage.Workgroups, [Mode.LocalSize, Mode.LocalSizeId]],
];

/** Modes among which the entry points of some stages choose. */
const CHOICES: readonly (readonly [number, "exactly" | "at most", readonly Mode[]])[] = [
  [Stage.Fragment, "exactly", ORIGINS],
  [Stage.Fragment, "at most", DEPTH_PROMISES],
  [Stage.Fragment, "at most", INTERLOCKS],
  [Stage.Fragment, "at most", FRONT_STENCILS],
  [Stage.Fragment, "at most", BACK_STENCILS],
  [Stage.Tessellation, "at most", SPACINGS],
  [Stage.Tessellation, "at most", VERTEX_ORDERS],
  [Stage.Tessellation, "at most", [Mode.Triangles, Mode.Quads, Mode.Isolines]],
  [Stage.Geometry, "exactly", [...GEOMETRY_INPUTS, Mode.Triangles]],
  [Stage.Geometry, "exactly", [Mode.OutputPoints, ...STRIPS]],
  [Stage.MeshEXT, "exactly", [Mode.OutputPoints, ...MESH_PRIMITIVES]],
  [Stage.Compute | Stage.MeshEXT, "at most", NODE_LAUNCHES],
  [Stage.MeshEXT, "exactly", [Mode.OutputVertices]],
  [Stage.MeshEXT, "exactly", [Mode.OutputPrimitivesEXT]],
];

/** Modes that can be given once for each width or type. */
const PER_OPERAND = [
  Mode.DenormPreserve,
  Mode.DenormFlushToZero,
  Mode.SignedZeroInfNanPreserve,
  Mode.RoundingModeRTE,
  Mode.RoundingModeRTZ,
  Mode.FPFastMathDefault,
  Mode.RoundingModeRTPINTEL,
  Mode.RoundingModeRTNINTEL,
  Mode.FloatingPointModeALTINTEL,
  Mode.FloatingPointModeIEEEINTEL,
];

/** Which execution modes an entry point can, and must, declare. */
export const executionModeRules: RuleFamily = {
  module(v) {
    const entries = entriesOf(v);
    const functions = new Set<Inst>(entries.map((entry) => entry.fn));
    for (const inst of v.ir.children(Section.ExecutionModes)) {
      const target = v.ir.operand(inst, OpExecutionMode.EntryPoint);
      if (functions.has(target)) checkOperands(v, inst);
      else v.fault(inst, "mode/target", `an execution mode applies to an entry point; ${v.name(target)} is not one`);
    }
    for (const entry of entries) {
      checkModes(v, entry);
      checkWorkgroupSize(v, entry);
      if (v.isVulkan) checkTileShading(v, entry);
    }
  },
};

function modeName(mode: Mode): string {
  return enumerantName(OperandKind.ExecutionMode, mode);
}

function checkOperands(v: Validation, inst: Inst): void {
  const { ir } = v;
  const mode: Mode = ir.literal(inst, OpExecutionMode.Mode);
  // spirv-val takes this one in either form, with any operand.
  if (mode === Mode.MaximumRegistersIdINTEL) return;
  const takesIds = ir.operandCount(inst) > 2 && ir.isIdOperand(inst, Parameter.First);
  if (takesIds !== (ir.op(inst) === Op.ExecutionModeId)) {
    const message = `${modeName(mode)} must be declared with OpExecutionMode${takesIds ? "Id" : ""}`;
    v.fault(inst, "mode/form", message, { isWarning: mode === Mode.OpacityMicromapIdKHR });
  } else if (takesIds && mode !== Mode.FPFastMathDefault) {
    const variable = ir.operands(inst, Parameter.First).find((operand) => !ir.constants.isAny(operand));
    if (variable) v.fault(inst, "mode/operand", `${modeName(mode)} takes constants; ${v.name(variable)} is not one`);
    else if (mode === Mode.OpacityMicromapIdKHR && !ir.types.isBool(ir.typeOf(ir.operand(inst, Parameter.First)))) {
      v.fault(inst, "mode/operand", "OpacityMicromapIdKHR takes a Boolean constant");
    }
  }
  if (!v.isVulkan) return;
  if (mode === Mode.OriginLowerLeft || mode === Mode.PixelCenterInteger) {
    const rule = mode === Mode.OriginLowerLeft ? "OriginLowerLeft-04653" : "PixelCenterInteger-04654";
    v.fault(inst, "mode/vulkan", `Vulkan does not allow the execution mode ${modeName(mode)}`, standalone(v, rule));
  } else if (mode === Mode.LocalSizeId && v.env.apiVersion < Version.V1_3 && !v.options.allowLocalSizeId) {
    const message = "LocalSizeId needs Vulkan 1.3, or maintenance4 (--allow-localsizeid)";
    v.fault(inst, "mode/vulkan", message, { vuid: "VUID-RuntimeSpirv-LocalSizeId-06434" });
  } else if (mode === Mode.TileShadingRateQCOM) {
    if (!hasSeveralBits(ir.literal(inst, Parameter.First)) && !hasSeveralBits(ir.literal(inst, Parameter.Second)))
      return;
    v.fault(inst, "mode/operand", "the x and y rates of TileShadingRateQCOM must be powers of two");
  } else if (mode === Mode.OutputVertices || mode === Mode.OutputPrimitivesEXT) {
    if (ir.literal(inst, Parameter.First) !== 0 || !ir.features.has(Capability.MeshShadingEXT)) return;
    const rule = mode === Mode.OutputVertices ? "MeshEXT-07330" : "MeshEXT-07331";
    v.fault(inst, "mode/operand", `${modeName(mode)} of a mesh shader must be greater than 0`, standalone(v, rule));
  }
}

function checkModes(v: Validation, entry: Entry): void {
  const { ir } = v;
  const declared = new Map<Mode, Set<number>>();
  for (const inst of entry.modes) {
    const mode: Mode = ir.literal(inst, OpExecutionMode.Mode);
    const stages = MODE_STAGES.find(([, modes]) => modes.includes(mode))?.[0] ?? Stage.All;
    if (entry.stage & ~stages) {
      const message = `${modeName(mode)} is only for ${stageList(stages)}, not ${entryName(v, entry)}`;
      v.fault(inst, "mode/stage", message, { isWarning: /(AMDX|INTEL)$/.test(modeName(mode)) });
    }
    const operands = declared.get(mode) ?? new Set();
    const operand = PER_OPERAND.includes(mode) ? ir.literal(inst, Parameter.First) : 0;
    if (operands.has(operand)) v.fault(inst, "mode/duplicate", `${entryName(v, entry)} repeats ${modeName(mode)}`);
    declared.set(mode, operands.add(operand));
  }
  for (const [stages, quantity, modes] of CHOICES) {
    if (!(entry.stage & stages)) continue;
    const count = modes.filter((mode) => declared.has(mode)).length;
    if (count === 1 || (count === 0 && quantity === "at most")) continue;
    const choice = `${quantity} one ${enumerantList(OperandKind.ExecutionMode, modes)}`;
    const message = `${entryName(v, entry)} must declare ${choice}, but declares ${count}`;
    v.fault(entry.inst, "mode/choice", message, { isWarning: modes === NODE_LAUNCHES });
  }
}

/** SPV_QCOM_tile_shading. */
function checkTileShading(v: Validation, entry: Entry): void {
  const limit = (isUsed: unknown, what: string, stages: number, rule: string): void => {
    if (!isUsed || entry.stage & stages) return;
    v.fault(
      entry.inst,
      "mode/stage",
      `${what} is only for ${stageList(stages)}, not ${entryName(v, entry)}`,
      standalone(v, rule),
    );
  };
  const limitMode = (mode: Mode, stages: number, rule: string): void =>
    limit(findMode(v, entry, mode), modeName(mode), stages, rule);
  const isEnabled = v.ir.features.has(Capability.TileShadingQCOM);
  limit(isEnabled, "the TileShadingQCOM capability", Stage.Compute | Stage.Fragment, "TileShadingQCOM-10686");
  limitMode(Mode.NonCoherentTileAttachmentReadQCOM, Stage.Fragment, "Execution-10687");
  limitMode(Mode.TileShadingRateQCOM, Stage.Compute, "Execution-10688");
}

/** What the WorkgroupSize built-in decorates, or NONE. */
const workgroupSizeObject = perRun(({ ir }): Inst => {
  for (let inst = ir.first(Section.Annotations); inst; inst = ir.next(inst)) {
    if (ir.op(inst) !== Op.Decorate || ir.literal(inst, OpDecorate.Decoration) !== Decoration.BuiltIn) continue;
    if (ir.literal(inst, Parameter.First) === BuiltIn.WorkgroupSize) return ir.operand(inst, OpDecorate.Target);
  }
  return NONE;
});

function checkWorkgroupSize(v: Validation, entry: Entry): void {
  if (!(entry.stage & (Stage.Workgroups | Stage.Kernel))) return;
  const literal = findMode(v, entry, Mode.LocalSize);
  const byId = findMode(v, entry, Mode.LocalSizeId);
  // The built-in overrides the modes, and a later mode an earlier one.
  const last = workgroupSizeObject(v) || entry.modes.findLast((mode) => mode === literal || mode === byId);
  if (last) checkDimensions(v, entry, last, dimensionsOf(v, last));
  if (!v.isVulkan) return;
  const tileRate = findMode(v, entry, Mode.TileShadingRateQCOM);
  if (tileRate && (literal || byId)) {
    const message = "TileShadingRateQCOM excludes LocalSize and LocalSizeId";
    v.fault(tileRate, "mode/workgroup-size", message, standalone(v, "TileShadingRateQCOM-10692"));
  } else if (!tileRate && !literal && !byId && !workgroupSizeObject(v)) {
    const message = `${entryName(v, entry)} needs LocalSize, LocalSizeId or the WorkgroupSize built-in`;
    v.fault(entry.inst, "mode/workgroup-size", message, standalone(v, "None-10685"));
  }
}

/** From a mode or the built-in. A size is undefined where specialization or the client gives it. */
function dimensionsOf({ ir }: Validation, inst: Inst): (number | undefined)[] {
  const op = ir.op(inst);
  if (op === Op.ExecutionMode && ir.literal(inst, OpExecutionMode.Mode) === Mode.LocalSize)
    return ir.operands(inst, Parameter.First);
  if (
    op !== Op.ConstantComposite &&
    (op !== Op.ExecutionModeId || ir.literal(inst, OpExecutionMode.Mode) !== Mode.LocalSizeId)
  )
    return [];
  return ir.operands(inst, op === Op.ExecutionModeId ? 2 : 0).map((size) => ir.constants.index(size));
}

function checkDimensions(v: Validation, entry: Entry, inst: Inst, sizes: readonly (number | undefined)[]): void {
  const [x, y, z] = sizes;
  if (x === undefined || y === undefined || z === undefined) return;
  // The rules for built-ins report a 0 in WorkgroupSize.
  if (sizes.includes(0) && inst !== workgroupSizeObject(v))
    v.fault(inst, "mode/workgroup-size", "no dimension of a workgroup can be 0");
  if ((x % 2 !== 0 || y % 2 !== 0) && findMode(v, entry, Mode.DerivativeGroupQuadsKHR)) {
    const message = `DerivativeGroupQuadsKHR needs an even workgroup width and height, but they are ${x} and ${y}`;
    v.fault(inst, "mode/workgroup-size", message, standalone(v, "DerivativeGroupQuadsKHR-10151"));
  }
  if (Math.imul(Math.imul(x, y), z) % 4 !== 0 && findMode(v, entry, Mode.DerivativeGroupLinearKHR)) {
    const message = `DerivativeGroupLinearKHR needs a multiple of 4 invocations, but the workgroup is ${x}x${y}x${z}`;
    v.fault(inst, "mode/workgroup-size", message, standalone(v, "DerivativeGroupLinearKHR-10152"));
  }
}
