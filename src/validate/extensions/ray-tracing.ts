import type { Inst } from "../../ir/handles.js";
import { Capability, Op, RayFlags, StorageClass } from "../../spirv/enums.js";
import { instructions, opName } from "../../spirv/grammar.js";
import type { RuleFamily, Validation } from "../context.js";
import {
  ANY,
  arrayOf,
  BOOL,
  constant,
  type Expectation,
  either,
  expectation,
  expectOperand,
  expectResult,
  FLOAT32,
  INT32,
  matrixOf,
  ofType,
  pointerTo,
  signature,
  sized,
  UINT,
  UINT32,
  variableIn,
  vectorOf,
} from "../environment/expectations.js";
import { requireCapability } from "../features/availability.js";
import { limitStages, Stage } from "../stages/stages.js";

const POINT = vectorOf(FLOAT32, 3);
const TRANSFORM = matrixOf(POINT, 4);
const PAYLOAD = variableIn(StorageClass.RayPayloadKHR, StorageClass.IncomingRayPayloadKHR);
const ACCELERATION_STRUCTURE = ofType(Op.TypeAccelerationStructureKHR);
const RAY_QUERY = pointerTo(ofType(Op.TypeRayQueryKHR));
const QUERY_ORIGINS = [Op.Variable, Op.FunctionParameter, Op.AccessChain];
const DECLARED_RAY_QUERY = expectation(
  () => `a variable, a parameter or an access chain that is ${RAY_QUERY.text()}`,
  (ir, type, value) => QUERY_ORIGINS.includes(ir.op(value)) && RAY_QUERY.fits(ir, type, value),
);
const HIT_OBJECT_NV = pointerTo(ofType(Op.TypeHitObjectNV));
const HIT_OBJECT_EXT = pointerTo(ofType(Op.TypeHitObjectEXT));
const ATTRIBUTES_EXT = variableIn(StorageClass.HitObjectAttributeEXT);
/** The integer operands of hit-object instructions that cannot be signed. */
const UNSIGNED_OPERAND = /^(Cull ?mask|Hit Kind|Miss Index|SBT (Record )?(Offset|Stride)|SBT Index)$/i;

/** The ray instructions name their operands alike, so the grammar's name tells what each must be. The rest are integers. */
const OPERANDS: readonly (readonly [RegExp, Expectation])[] = [
  [/^Accel/, ACCELERATION_STRUCTURE],
  [/^Ray ?Query$/, DECLARED_RAY_QUERY],
  [/Origin$|Direction$/, POINT],
  [/T ?min$|T ?max$|Time$|^Hit ?T$|^Hit$/i, FLOAT32],
  [/^Payload$/, PAYLOAD],
  [/^Callable Data$/, variableIn(StorageClass.CallableDataKHR, StorageClass.IncomingCallableDataKHR)],
  [/Attributes?$/, variableIn(StorageClass.HitObjectAttributeNV, StorageClass.HitObjectAttributeEXT)],
  [/^Intersection$/, constant(INT32)],
];

/** Likewise, the name of a query tells what it returns. */
const RESULTS: readonly (readonly [RegExp, Expectation])[] = [
  [/Is[A-Z]|Proceed|FrontFace|Opaque|^OpReport/, BOOL],
  [/ToWorld|ToObject/, TRANSFORM],
  [/TriangleVertexPositions/, arrayOf(POINT, 3)],
  [/LSSPositions/, arrayOf(POINT, 2)],
  [/LSSRadii/, arrayOf(FLOAT32, 2)],
  [/Origin|Direction|SpherePosition/, POINT],
  [/Barycentrics/, vectorOf(FLOAT32, 2)],
  [/BufferHandle/, vectorOf(INT32, 2)],
  [/TM(in|ax)|IntersectionTKHR|Time|Radius|HitValue/, FLOAT32],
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

/** Ray pipelines, ray queries and hit objects. */
export const rayTracingRules: RuleFamily = {
  instructions(on) {
    on([Op.TraceRayKHR, Op.ExecuteCallableKHR, Op.ReportIntersectionKHR], checkRayInstruction);
    on(
      Op.ConvertUToAccelerationStructureKHR,
      signature(ACCELERATION_STRUCTURE, either(sized(UINT, 64), vectorOf(UINT32, 2))),
    );
    on(Op.TraceRayKHR, (v, inst) => checkRayFlags(v, inst, 1));
    on(Op.RayQueryInitializeKHR, (v, inst) => checkRayFlags(v, inst, 2));
    on(Op.ExecuteCallableKHR, signature(ANY, UINT32));
    on(Op.ReportIntersectionKHR, signature(ANY, ANY, UINT32));
    for (const [first, last] of RANGES) for (let op = first; op <= last; op++) on(op, checkRayInstruction);
  },
};

function checkRayFlags(v: Validation, inst: Inst, index: number): void {
  const { ir } = v;
  if (!((ir.constants.index(ir.operand(inst, index)) ?? 0) & RayFlags.ForceOpacityMicromap2StateEXT)) return;
  requireCapability(v, inst, "the ray flag ForceOpacityMicromap2StateEXT", Capability.RayTracingOpacityMicromapEXT);
}

function lookUp(table: readonly (readonly [RegExp, Expectation])[], name: string): Expectation {
  return table.find(([pattern]) => pattern.test(name))?.[1] ?? INT32;
}

function operandExpectation(instruction: string, operand: string): Expectation {
  const isExt = instruction.endsWith("EXT");
  if (operand === "Hit Object") return isExt ? HIT_OBJECT_EXT : HIT_OBJECT_NV;
  if (isExt && operand.includes("Attribute")) return ATTRIBUTES_EXT;
  if (isExt && operand.includes("Query")) return RAY_QUERY;
  return instruction.startsWith("OpHitObject") && UNSIGNED_OPERAND.test(operand) ? UINT32 : lookUp(OPERANDS, operand);
}

function checkRayInstruction(v: Validation, inst: Inst): void {
  const { ir } = v;
  const name = opName(ir.op(inst));
  const operands = instructions.get(ir.op(inst))?.operands ?? [];
  if (ir.typeOf(inst)) expectResult(v, inst, lookUp(RESULTS, name));
  operands.forEach((operand, index) => {
    expectOperand(v, inst, index, operandExpectation(name, operand.name));
  });
  if (name.includes("Reorder")) {
    limitStages(v, inst, Stage.RayGeneration, name);
    if (ir.operandCount(inst) === operands.length - 1)
      v.fault(inst, "ray/hint", "Hint and Bits are given together or not at all");
  } else if (name.startsWith("OpHitObject")) limitStages(v, inst, Stage.Tracing, name);
}
