import type { Inst } from "../../ir/handles.js";
import { Capability, ExecutionMode, Op, RayFlags, StorageClass } from "../../spirv/enums.js";
import { instructions, opName } from "../../spirv/grammar.js";
import { REPACKING } from "../../spirv/opcodes.js";
import { OpRayQueryInitializeKHR, OpTraceRayKHR } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { standalone } from "../environment/run.js";
import { requireCapability } from "../features/availability.js";
import { signature } from "../operations/expect.js";
import { VENDOR_TYPE } from "../operations/rare-operations.js";
import { onOperation, type Signature } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { entriesReaching, entryName, findMode, limitStages, Stage } from "../stages/stages.js";
import { Shape } from "../types/shapes.js";

const POINT = is.vector(Shape.Float, 3, 32);
const TRANSFORM = is.matrixOf(POINT, 4);
const PAYLOAD = is.variableIn(StorageClass.RayPayloadKHR, StorageClass.IncomingRayPayloadKHR);
const ACCELERATION_STRUCTURE = is.ofType(Op.TypeAccelerationStructureKHR);
const RAY_QUERY = is.typedPointerTo(is.ofType(Op.TypeRayQueryKHR));
const QUERY_ORIGINS = [Op.Variable, Op.FunctionParameter, Op.AccessChain, Op.InBoundsAccessChain];
const DECLARED_RAY_QUERY = is.typeRule(
  "a variable, a parameter or an access chain",
  (_, { ir }, value) => QUERY_ORIGINS.includes(ir.op(value)),
  RAY_QUERY,
);
const HIT_OBJECT_NV = is.typedPointerTo(is.ofType(Op.TypeHitObjectNV));
const HIT_OBJECT_EXT = is.typedPointerTo(is.ofType(Op.TypeHitObjectEXT));
const ATTRIBUTES_EXT = is.variableIn(StorageClass.HitObjectAttributeEXT);
/** The integer operands of hit-object instructions that cannot be signed. */
const UNSIGNED_OPERAND = /^(Cull ?mask|Hit Kind|Miss Index|SBT (Record )?(Offset|Stride)|SBT Index)$/i;

/** The ray instructions name their operands alike, so the grammar's name tells what each must be. The rest are integers. */
const OPERANDS: readonly (readonly [RegExp, is.TypeRule])[] = [
  [/^Accel/, ACCELERATION_STRUCTURE],
  [/^Ray ?Query$/, DECLARED_RAY_QUERY],
  [/Origin$|Direction$/, POINT],
  [/T ?min$|T ?max$|Time$|^Hit ?T$|^Hit$/i, is.FLOAT32],
  [/^Payload$/, PAYLOAD],
  [/^Callable Data$/, is.variableIn(StorageClass.CallableDataKHR, StorageClass.IncomingCallableDataKHR)],
  [/Attributes?$/, is.variableIn(StorageClass.HitObjectAttributeNV, StorageClass.HitObjectAttributeEXT)],
  [/^Barycentric/, is.vector(Shape.Int, 2)],
  [/^Intersection$/, is.constant(is.INT32)],
];

/** Likewise, the name of a query tells what it returns. */
const RESULTS: readonly (readonly [RegExp, is.TypeRule])[] = [
  [/Is[A-Z]|Proceed|FrontFace|Opaque|^OpReport/, is.BOOL],
  [/ToWorld|ToObject/, TRANSFORM],
  [/TriangleVertexPositions/, is.arrayOf(POINT, 3)],
  [/LSSPositions/, is.arrayOf(POINT, 2)],
  [/LSSRadii/, is.arrayOf(is.FLOAT32, 2)],
  [/Origin|Direction|SpherePosition|VertexPositionNV/, POINT],
  [/Barycentric/, is.vector(Shape.Float, 2, 32)],
  [/BufferHandle/, is.vector(Shape.Int, 2, 32)],
  [/TM(in|ax)|IntersectionTKHR|Time|Radius|HitValue/, is.FLOAT32],
];

/** The opcode ranges of SPV_KHR_ray_query, SPV_NV_ and SPV_EXT_shader_invocation_reorder, and their additions. */
const RANGES: readonly (readonly [Op, Op])[] = [
  [Op.RayQueryInitializeKHR, Op.RayQueryGetIntersectionTypeKHR],
  [Op.RayQueryGetRayTMinKHR, Op.RayQueryGetIntersectionWorldToObjectKHR],
  [Op.RayQueryGetIntersectionTriangleVertexPositionsKHR, Op.RayQueryGetIntersectionTriangleVertexPositionsKHR],
  [Op.RayQueryGetIntersectionClusterIdNV, Op.HitObjectIsMissEXT],
  [Op.RayQueryGetIntersectionSpherePositionNV, Op.RayQueryIsLSSHitNV],
  [Op.HitObjectGetWorldToObjectNV, Op.ReorderThreadWithHintNV],
  [Op.HitObjectRecordFromQueryEXT, Op.HitObjectGetRayTMaxEXT],
];

/** NVIDIA's ray instructions whose types spirv-val does not check. */
const VENDOR_OPS = [
  ...[Op.TraceNV, Op.TraceMotionNV, Op.TraceRayMotionNV, Op.ExecuteCallableNV],
  ...[Op.HitObjectRecordHitMotionNV, Op.HitObjectRecordHitWithIndexMotionNV, Op.HitObjectRecordMissMotionNV],
  ...[Op.FetchMicroTriangleVertexPositionNV, Op.FetchMicroTriangleVertexBarycentricNV],
];

/** Ray pipelines, ray queries and hit objects. */
export const rayTracingRules: RuleFamily = {
  rareInstructions(on) {
    on([Op.TraceRayKHR, Op.ExecuteCallableKHR, Op.ReportIntersectionKHR], checkRayInstruction);
    on(
      Op.ConvertUToAccelerationStructureKHR,
      signature(ACCELERATION_STRUCTURE, is.either(is.scalar(Shape.Unsigned, 64), is.vector(Shape.Unsigned, 2, 32))),
    );
    on(Op.TraceRayKHR, (v, inst) => checkRayFlags(v, inst, OpTraceRayKHR.RayFlags));
    on(Op.RayQueryInitializeKHR, (v, inst) => checkRayFlags(v, inst, OpRayQueryInitializeKHR.RayFlags));
    on(Op.ExecuteCallableKHR, signature(undefined, is.UINT32));
    on(Op.ReportIntersectionKHR, signature(undefined, undefined, is.UINT32));
    for (const [first, last] of RANGES) for (let op = first; op <= last; op++) on(op, checkRayInstruction);
    on(
      VENDOR_OPS,
      onOperation((operation) => operation.matches(VENDOR_TYPE, signatureOf(operation.ir.op(operation.inst)))),
    );
    on(REPACKING, checkRepacking);
  },
};

function checkRayFlags(v: Validation, inst: Inst, index: number): void {
  const { ir } = v;
  if (!((ir.constants.index(ir.operand(inst, index)) ?? 0) & RayFlags.ForceOpacityMicromap2StateEXT)) return;
  requireCapability(v, inst, "the ray flag ForceOpacityMicromap2StateEXT", Capability.RayTracingOpacityMicromapEXT);
}

function lookUp(table: readonly (readonly [RegExp, is.TypeRule])[], name: string): is.TypeRule {
  return table.find(([pattern]) => pattern.test(name))?.[1] ?? is.INT32;
}

function operandRule(instruction: string, operand: string): is.TypeRule | undefined {
  if (/^(Payload|Callable Data)Id$/.test(operand)) return undefined;
  const isExt = instruction.endsWith("EXT");
  if (operand === "Hit Object") return isExt ? HIT_OBJECT_EXT : HIT_OBJECT_NV;
  if (isExt && operand.includes("Attribute")) return ATTRIBUTES_EXT;
  if (isExt && operand.includes("Query")) return RAY_QUERY;
  return instruction.startsWith("OpHitObject") && UNSIGNED_OPERAND.test(operand)
    ? is.UINT32
    : lookUp(OPERANDS, operand);
}

const signatures = new Map<Op, Signature>();

function signatureOf(op: Op): Signature {
  let rules = signatures.get(op);
  if (!rules) {
    const { name = "", hasType, operands = [] } = instructions.get(op) ?? {};
    rules = [
      hasType ? lookUp(RESULTS, name) : undefined,
      ...operands.map((operand) => operandRule(name, operand.name)),
    ];
    signatures.set(op, rules);
  }
  return rules;
}

function checkRayInstruction(v: Validation, inst: Inst): void {
  const { ir } = v;
  const name = opName(ir.op(inst));
  const rules = signatureOf(ir.op(inst));
  signature(...rules)(v, inst);
  if (name.includes("Reorder")) {
    limitStages(v, inst, Stage.RayGeneration, name);
    const absent = rules.length - 1 - ir.operandCount(inst);
    if (absent === 1) v.fault(inst, "ray/hint", "Hint and Bits are given together or not at all");
  } else if (name.startsWith("OpHitObject")) limitStages(v, inst, Stage.Tracing, name);
}

function checkRepacking(v: Validation, inst: Inst): void {
  const entry = entriesReaching(v, inst).find((each) => findMode(v, each, ExecutionMode.MaximallyReconvergesKHR));
  if (!entry) return;
  const message = `${opName(v.ir.op(inst))} may repack invocations, so ${entryName(v, entry)} cannot reconverge maximally`;
  v.fault(inst, "ray/repack", message, standalone(v, "MaximallyReconvergesKHR-09565"));
}
