import { BuiltIn } from "../../spirv/enums.js";
import {
  arrayOf,
  BOOL,
  type Expectation,
  FLOAT32,
  INT,
  INT32,
  matrixOf,
  vectorOf,
} from "../environment/expectations.js";
import { Stage } from "../stages/stages.js";

/** What Vulkan's "Built-In Variables" says about one built-in. */
export interface BuiltInRule {
  readonly type: Expectation;
  /** The stages in which it can be an input, and an output. */
  readonly inputs: number;
  readonly outputs: number;
  /** The numbers of its VUIDs. */
  readonly stageRule: number;
  readonly inputRule: number;
  readonly outputRule: number;
  readonly typeRule: number;
  /** The stages in which it may be wrapped in an array, with an element for each vertex or primitive. */
  readonly arrayedIn?: number;
  /** For a mesh shader's output: the rules that it is PerPrimitiveEXT, and as long as OutputPrimitivesEXT. */
  readonly perPrimitiveRule?: number;
  readonly lengthRule?: number;
}

/** The common case: three consecutive VUIDs, on the stage, the storage class and the type. */
function simple(type: Expectation, inputs: number, outputs: number, first: number): BuiltInRule {
  return { type, inputs, outputs, stageRule: first, inputRule: first + 1, outputRule: first + 1, typeRule: first + 2 };
}

function input(stages: number, type: Expectation, first: number): BuiltInRule {
  return simple(type, stages, 0, first);
}

function output(stages: number, type: Expectation, first: number): BuiltInRule {
  return simple(type, 0, stages, first);
}

/** An input of every stage has no VUID on the stage. */
function everywhere(type: Expectation, first: number): BuiltInRule {
  return input(Stage.All, type, first - 1);
}

let table: ReadonlyMap<BuiltIn, BuiltInRule> | undefined;

export function builtInRule(builtIn: BuiltIn): BuiltInRule | undefined {
  table ??= new Map([...graphicsBuiltIns(), ...computeBuiltIns(), ...rayBuiltIns()]);
  return table.get(builtIn);
}

export function isNeverMember(builtIn: BuiltIn): boolean {
  const { NumSubgroups, SubgroupId, SubgroupLocalInvocationId, SamplerHeapEXT, ResourceHeapEXT } = BuiltIn;
  const isMask = builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask;
  return (
    isMask || [NumSubgroups, SubgroupId, SubgroupLocalInvocationId, SamplerHeapEXT, ResourceHeapEXT].includes(builtIn)
  );
}

function graphicsBuiltIns(): [BuiltIn, BuiltInRule][] {
  const { Vertex, Control, Evaluation, Tessellation, Geometry, Fragment, Mesh, MeshEXT, Task } = Stage;
  const middle = Tessellation | Geometry;
  const writers = Vertex | middle | Mesh;
  const perVertex = (type: Expectation, inputs: number, first: number, last: number): BuiltInRule => ({
    ...simple(type, inputs, writers, first),
    typeRule: last,
    arrayedIn: middle | Mesh,
  });
  const perPrimitive = (rule: BuiltInRule, perPrimitiveRule: number, lengthRule: number): BuiltInRule => ({
    arrayedIn: Stage.All,
    ...rule,
    perPrimitiveRule,
    lengthRule,
  });
  const layered = (first: number): BuiltInRule => ({
    ...simple(INT32, Fragment, writers & ~Control, first),
    inputRule: first + 2,
    outputRule: first + 3,
    typeRule: first + 4,
  });
  const level = (length: number, first: number): BuiltInRule => ({
    ...simple(arrayOf(FLOAT32, length), Evaluation, Control, first),
    outputRule: first + 2,
    typeRule: first + 3,
  });
  const indices = (element: Expectation, first: number): BuiltInRule => ({
    ...output(MeshEXT, arrayOf(element), first + 1),
    stageRule: first,
    lengthRule: first + 5,
  });
  const primitiveId: BuiltInRule = {
    ...simple(INT32, middle | Fragment | Mesh | Stage.Intersection | Stage.Hit, Geometry | Mesh, 4330),
    inputRule: 4336,
    outputRule: 4334,
    typeRule: 4337,
  };
  return [
    [BuiltIn.Position, perVertex(vectorOf(FLOAT32, 4), middle, 4318, 4321)],
    [BuiltIn.PointSize, perVertex(FLOAT32, middle | Mesh, 4314, 4317)],
    [BuiltIn.ClipDistance, { ...perVertex(arrayOf(FLOAT32), middle | Fragment, 4187, 4191), outputRule: 4189 }],
    [BuiltIn.CullDistance, { ...perVertex(arrayOf(FLOAT32), middle | Fragment, 4196, 4200), outputRule: 4198 }],
    [BuiltIn.PrimitiveId, perPrimitive(primitiveId, 7040, 10596)],
    [BuiltIn.Layer, perPrimitive(layered(4272), 7039, 10593)],
    [BuiltIn.ViewportIndex, perPrimitive(layered(4404), 7060, 10602)],
    [
      BuiltIn.PrimitiveShadingRateKHR,
      perPrimitive({ ...output(Vertex | Geometry | Mesh, INT32, 4484), arrayedIn: MeshEXT }, 7059, 10599),
    ],
    [BuiltIn.CullPrimitiveEXT, perPrimitive(output(MeshEXT, BOOL, 7034), 7038, 10589)],
    [BuiltIn.PrimitivePointIndicesEXT, indices(INT32, 7041)],
    [BuiltIn.PrimitiveLineIndicesEXT, indices(vectorOf(INT32, 2), 7047)],
    [BuiltIn.PrimitiveTriangleIndicesEXT, indices(vectorOf(INT32, 3), 7053)],
    [BuiltIn.TessLevelOuter, level(4, 4390)],
    [BuiltIn.TessLevelInner, level(2, 4394)],
    [BuiltIn.TessCoord, input(Evaluation, vectorOf(FLOAT32, 3), 4387)],
    [BuiltIn.PatchVertices, input(Tessellation, INT32, 4308)],
    [BuiltIn.InvocationId, input(Control | Geometry, INT32, 4257)],
    [BuiltIn.VertexIndex, input(Vertex, INT32, 4398)],
    [BuiltIn.InstanceIndex, input(Vertex, INT32, 4263)],
    [BuiltIn.BaseVertex, input(Vertex, INT32, 4184)],
    [BuiltIn.BaseInstance, input(Vertex, INT32, 4181)],
    [BuiltIn.DrawIndex, input(Vertex | Mesh | Task, INT32, 4207)],
    [BuiltIn.ViewIndex, input(Stage.All & ~Stage.Compute, INT32, 4401)],
    [BuiltIn.FragCoord, input(Fragment, vectorOf(FLOAT32, 4), 4210)],
    [BuiltIn.PointCoord, input(Fragment, vectorOf(FLOAT32, 2), 4311)],
    [BuiltIn.FrontFacing, input(Fragment, BOOL, 4229)],
    [BuiltIn.HelperInvocation, input(Fragment, BOOL, 4239)],
    [BuiltIn.FullyCoveredEXT, input(Fragment, BOOL, 4232)],
    [BuiltIn.SampleId, input(Fragment, INT32, 4354)],
    [BuiltIn.SamplePosition, input(Fragment, vectorOf(FLOAT32, 2), 4360)],
    [BuiltIn.SampleMask, simple(arrayOf(INT32), Fragment, Fragment, 4357)],
    [BuiltIn.ShadingRateKHR, input(Fragment, INT32, 4490)],
    [BuiltIn.FragSizeEXT, input(Fragment, vectorOf(INT32, 2), 4220)],
    [BuiltIn.FragInvocationCountEXT, input(Fragment, INT32, 4217)],
    [BuiltIn.BaryCoordKHR, input(Fragment, vectorOf(FLOAT32, 3), 4154)],
    [BuiltIn.BaryCoordNoPerspKHR, input(Fragment, vectorOf(FLOAT32, 3), 4160)],
    [BuiltIn.FragDepth, output(Fragment, FLOAT32, 4213)],
    [BuiltIn.FragStencilRefEXT, output(Fragment, INT, 4223)],
  ];
}

function computeBuiltIns(): [BuiltIn, BuiltInRule][] {
  const [triple, mask] = [vectorOf(INT32, 3), vectorOf(INT32, 4)];
  return [
    [BuiltIn.NumWorkgroups, input(Stage.Workgroups, triple, 4296)],
    [BuiltIn.WorkgroupId, input(Stage.Workgroups, triple, 4422)],
    [BuiltIn.WorkgroupSize, input(Stage.Workgroups, triple, 4425)],
    [BuiltIn.LocalInvocationId, input(Stage.Workgroups, triple, 4281)],
    [BuiltIn.GlobalInvocationId, input(Stage.Workgroups, triple, 4236)],
    [BuiltIn.LocalInvocationIndex, input(Stage.Workgroups, INT32, 4284)],
    [BuiltIn.NumSubgroups, input(Stage.Workgroups, INT32, 4293)],
    [BuiltIn.SubgroupId, input(Stage.Workgroups, INT32, 4367)],
    [BuiltIn.SubgroupEqMask, everywhere(mask, 4370)],
    [BuiltIn.SubgroupGeMask, everywhere(mask, 4372)],
    [BuiltIn.SubgroupGtMask, everywhere(mask, 4374)],
    [BuiltIn.SubgroupLeMask, everywhere(mask, 4376)],
    [BuiltIn.SubgroupLtMask, everywhere(mask, 4378)],
    [BuiltIn.SubgroupLocalInvocationId, everywhere(INT32, 4380)],
    [BuiltIn.SubgroupSize, everywhere(INT32, 4382)],
    [BuiltIn.DeviceIndex, everywhere(INT32, 4205)],
    [BuiltIn.SMCountNV, everywhere(INT32, 4363)],
    [BuiltIn.SMIDNV, everywhere(INT32, 4365)],
    [BuiltIn.WarpsPerSMNV, everywhere(INT32, 4418)],
    [BuiltIn.WarpIDNV, everywhere(INT32, 4420)],
    [BuiltIn.CoreCountARM, everywhere(INT32, 7595)],
    [BuiltIn.CoreMaxIDARM, everywhere(INT32, 7597)],
    [BuiltIn.CoreIDARM, everywhere(INT32, 7599)],
    [BuiltIn.WarpMaxIDARM, everywhere(INT32, 7601)],
    [BuiltIn.WarpIDARM, everywhere(INT32, 7603)],
  ];
}

function rayBuiltIns(): [BuiltIn, BuiltInRule][] {
  const onObject = Stage.Intersection | Stage.Hit;
  const onRay = onObject | Stage.Miss;
  const point = vectorOf(FLOAT32, 3);
  return [
    [BuiltIn.LaunchIdKHR, input(Stage.RayTracing, vectorOf(INT32, 3), 4266)],
    [BuiltIn.LaunchSizeKHR, input(Stage.RayTracing, vectorOf(INT32, 3), 4269)],
    [BuiltIn.WorldRayOriginKHR, input(onRay, point, 4431)],
    [BuiltIn.WorldRayDirectionKHR, input(onRay, point, 4428)],
    [BuiltIn.RayTminKHR, input(onRay, FLOAT32, 4351)],
    [BuiltIn.RayTmaxKHR, input(onRay, FLOAT32, 4348)],
    [BuiltIn.IncomingRayFlagsKHR, input(onRay, INT32, 4248)],
    [BuiltIn.CullMaskKHR, input(onRay, INT32, 6735)],
    [BuiltIn.ObjectRayOriginKHR, input(onObject, point, 4302)],
    [BuiltIn.ObjectRayDirectionKHR, input(onObject, point, 4299)],
    [BuiltIn.ObjectToWorldKHR, input(onObject, matrixOf(point, 4), 4305)],
    [BuiltIn.WorldToObjectKHR, input(onObject, matrixOf(point, 4), 4434)],
    [BuiltIn.InstanceId, input(onObject, INT32, 4254)],
    [BuiltIn.InstanceCustomIndexKHR, input(onObject, INT32, 4251)],
    [BuiltIn.RayGeometryIndexKHR, input(onObject, INT32, 4345)],
    [BuiltIn.HitKindKHR, input(Stage.Hit, INT32, 4242)],
    [BuiltIn.HitTriangleVertexPositionsKHR, input(Stage.Hit, arrayOf(point, 3), 8747)],
    [BuiltIn.HitTNV, input(Stage.Hit, FLOAT32, 4245)],
  ];
}
