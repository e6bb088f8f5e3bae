import { BuiltIn } from "../../spirv/enums.js";
import * as is from "../operations/type-rules.js";
import { Stage } from "../stages/stages.js";
import { Shape } from "../types/shapes.js";

/** What Vulkan's "Built-In Variables" says about one built-in. */
export interface BuiltInRule {
  readonly type: is.TypeRule;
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
function simple(type: is.TypeRule, inputs: number, outputs: number, first: number): BuiltInRule {
  return { type, inputs, outputs, stageRule: first, inputRule: first + 1, outputRule: first + 1, typeRule: first + 2 };
}

function input(stages: number, type: is.TypeRule, first: number): BuiltInRule {
  return simple(type, stages, 0, first);
}

function output(stages: number, type: is.TypeRule, first: number): BuiltInRule {
  return simple(type, 0, stages, first);
}

/** An input of every stage has no VUID on the stage. */
function everywhere(type: is.TypeRule, first: number): BuiltInRule {
  return input(Stage.All, type, first - 1);
}

let table: ReadonlyMap<BuiltIn, BuiltInRule> | undefined;

export function builtInRule(builtIn: BuiltIn): BuiltInRule | undefined {
  table ??= new Map([...graphicsBuiltIns(), ...computeBuiltIns(), ...rayBuiltIns(), ...vendorBuiltIns()]);
  return table.get(builtIn);
}

export function isNeverMember(builtIn: BuiltIn): boolean {
  const isMask = builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask;
  return (
    isMask ||
    [
      BuiltIn.NumSubgroups,
      BuiltIn.SubgroupId,
      BuiltIn.SubgroupLocalInvocationId,
      BuiltIn.SamplerHeapEXT,
      BuiltIn.ResourceHeapEXT,
    ].includes(builtIn)
  );
}

function graphicsBuiltIns(): [BuiltIn, BuiltInRule][] {
  const middle = Stage.Tessellation | Stage.Geometry;
  const writers = Stage.Vertex | middle | Stage.Mesh;
  const perVertex = (type: is.TypeRule, inputs: number, first: number, last: number): BuiltInRule => ({
    ...simple(type, inputs, writers, first),
    typeRule: last,
    arrayedIn: middle | Stage.Mesh,
  });
  const perPrimitive = (rule: BuiltInRule, perPrimitiveRule: number, lengthRule: number): BuiltInRule => ({
    arrayedIn: Stage.All,
    ...rule,
    perPrimitiveRule,
    lengthRule,
  });
  const layered = (first: number): BuiltInRule => ({
    ...simple(is.INT32, Stage.Fragment, writers & ~Stage.Control, first),
    inputRule: first + 2,
    outputRule: first + 3,
    typeRule: first + 4,
  });
  const level = (length: number, first: number): BuiltInRule => ({
    ...simple(is.arrayOf(is.FLOAT32, length), Stage.Evaluation, Stage.Control, first),
    outputRule: first + 2,
    typeRule: first + 3,
  });
  const indices = (element: is.TypeRule, first: number): BuiltInRule => ({
    ...output(Stage.MeshEXT, is.arrayOf(element), first + 1),
    stageRule: first,
    lengthRule: first + 5,
  });
  const primitiveId: BuiltInRule = {
    ...simple(
      is.INT32,
      middle | Stage.Fragment | Stage.Mesh | Stage.Intersection | Stage.Hit,
      Stage.Geometry | Stage.Mesh,
      4330,
    ),
    inputRule: 4336,
    outputRule: 4334,
    typeRule: 4337,
  };
  return [
    [BuiltIn.Position, perVertex(is.vector(Shape.Float, 4, 32), middle, 4318, 4321)],
    [BuiltIn.PointSize, perVertex(is.FLOAT32, middle | Stage.Mesh, 4314, 4317)],
    [
      BuiltIn.ClipDistance,
      { ...perVertex(is.arrayOf(is.FLOAT32), middle | Stage.Fragment, 4187, 4191), outputRule: 4189 },
    ],
    [
      BuiltIn.CullDistance,
      { ...perVertex(is.arrayOf(is.FLOAT32), middle | Stage.Fragment, 4196, 4200), outputRule: 4198 },
    ],
    [BuiltIn.PrimitiveId, perPrimitive(primitiveId, 7040, 10596)],
    [BuiltIn.Layer, perPrimitive(layered(4272), 7039, 10593)],
    [BuiltIn.ViewportIndex, perPrimitive(layered(4404), 7060, 10602)],
    [
      BuiltIn.PrimitiveShadingRateKHR,
      perPrimitive(
        { ...output(Stage.Vertex | Stage.Geometry | Stage.Mesh, is.INT32, 4484), arrayedIn: Stage.MeshEXT },
        7059,
        10599,
      ),
    ],
    [BuiltIn.CullPrimitiveEXT, perPrimitive(output(Stage.MeshEXT, is.BOOL, 7034), 7038, 10589)],
    [BuiltIn.PrimitivePointIndicesEXT, indices(is.INT32, 7041)],
    [BuiltIn.PrimitiveLineIndicesEXT, indices(is.vector(Shape.Int, 2, 32), 7047)],
    [BuiltIn.PrimitiveTriangleIndicesEXT, indices(is.vector(Shape.Int, 3, 32), 7053)],
    [BuiltIn.TessLevelOuter, level(4, 4390)],
    [BuiltIn.TessLevelInner, level(2, 4394)],
    [BuiltIn.TessCoord, input(Stage.Evaluation, is.vector(Shape.Float, 3, 32), 4387)],
    [BuiltIn.PatchVertices, input(Stage.Tessellation, is.INT32, 4308)],
    [BuiltIn.InvocationId, input(Stage.Control | Stage.Geometry, is.INT32, 4257)],
    [BuiltIn.VertexIndex, input(Stage.Vertex, is.INT32, 4398)],
    [BuiltIn.InstanceIndex, input(Stage.Vertex, is.INT32, 4263)],
    [BuiltIn.BaseVertex, input(Stage.Vertex, is.INT32, 4184)],
    [BuiltIn.BaseInstance, input(Stage.Vertex, is.INT32, 4181)],
    [BuiltIn.DrawIndex, input(Stage.Vertex | Stage.Mesh | Stage.Task, is.INT32, 4207)],
    [BuiltIn.ViewIndex, input(Stage.All & ~Stage.Compute, is.INT32, 4401)],
    [BuiltIn.FragCoord, input(Stage.Fragment, is.vector(Shape.Float, 4, 32), 4210)],
    [BuiltIn.PointCoord, input(Stage.Fragment, is.vector(Shape.Float, 2, 32), 4311)],
    [BuiltIn.FrontFacing, input(Stage.Fragment, is.BOOL, 4229)],
    [BuiltIn.HelperInvocation, input(Stage.Fragment, is.BOOL, 4239)],
    [BuiltIn.FullyCoveredEXT, input(Stage.Fragment, is.BOOL, 4232)],
    [BuiltIn.SampleId, input(Stage.Fragment, is.INT32, 4354)],
    [BuiltIn.SamplePosition, input(Stage.Fragment, is.vector(Shape.Float, 2, 32), 4360)],
    [BuiltIn.SampleMask, simple(is.arrayOf(is.INT32), Stage.Fragment, Stage.Fragment, 4357)],
    [BuiltIn.ShadingRateKHR, input(Stage.Fragment, is.INT32, 4490)],
    [BuiltIn.FragSizeEXT, input(Stage.Fragment, is.vector(Shape.Int, 2, 32), 4220)],
    [BuiltIn.FragInvocationCountEXT, input(Stage.Fragment, is.INT32, 4217)],
    [BuiltIn.BaryCoordKHR, input(Stage.Fragment, is.vector(Shape.Float, 3, 32), 4154)],
    [BuiltIn.BaryCoordNoPerspKHR, input(Stage.Fragment, is.vector(Shape.Float, 3, 32), 4160)],
    [BuiltIn.FragDepth, output(Stage.Fragment, is.FLOAT32, 4213)],
    [BuiltIn.FragStencilRefEXT, output(Stage.Fragment, is.INT, 4223)],
  ];
}

function computeBuiltIns(): [BuiltIn, BuiltInRule][] {
  const [triple, mask] = [is.vector(Shape.Int, 3, 32), is.vector(Shape.Int, 4, 32)];
  return [
    [BuiltIn.NumWorkgroups, input(Stage.Workgroups, triple, 4296)],
    [BuiltIn.WorkgroupId, input(Stage.Workgroups, triple, 4422)],
    [BuiltIn.WorkgroupSize, input(Stage.Workgroups, triple, 4425)],
    [BuiltIn.LocalInvocationId, input(Stage.Workgroups, triple, 4281)],
    [BuiltIn.GlobalInvocationId, input(Stage.Workgroups, triple, 4236)],
    [BuiltIn.LocalInvocationIndex, input(Stage.Workgroups, is.INT32, 4284)],
    [BuiltIn.NumSubgroups, input(Stage.Workgroups, is.INT32, 4293)],
    [BuiltIn.SubgroupId, input(Stage.Workgroups, is.INT32, 4367)],
    [BuiltIn.SubgroupEqMask, everywhere(mask, 4370)],
    [BuiltIn.SubgroupGeMask, everywhere(mask, 4372)],
    [BuiltIn.SubgroupGtMask, everywhere(mask, 4374)],
    [BuiltIn.SubgroupLeMask, everywhere(mask, 4376)],
    [BuiltIn.SubgroupLtMask, everywhere(mask, 4378)],
    [BuiltIn.SubgroupLocalInvocationId, everywhere(is.INT32, 4380)],
    [BuiltIn.SubgroupSize, everywhere(is.INT32, 4382)],
    [BuiltIn.DeviceIndex, everywhere(is.INT32, 4205)],
    [BuiltIn.SMCountNV, everywhere(is.INT32, 4363)],
    [BuiltIn.SMIDNV, everywhere(is.INT32, 4365)],
    [BuiltIn.WarpsPerSMNV, everywhere(is.INT32, 4418)],
    [BuiltIn.WarpIDNV, everywhere(is.INT32, 4420)],
    [BuiltIn.CoreCountARM, everywhere(is.INT32, 7595)],
    [BuiltIn.CoreMaxIDARM, everywhere(is.INT32, 7597)],
    [BuiltIn.CoreIDARM, everywhere(is.INT32, 7599)],
    [BuiltIn.WarpMaxIDARM, everywhere(is.INT32, 7601)],
    [BuiltIn.WarpIDARM, everywhere(is.INT32, 7603)],
  ];
}

function rayBuiltIns(): [BuiltIn, BuiltInRule][] {
  const onObject = Stage.Intersection | Stage.Hit;
  const onRay = onObject | Stage.Miss;
  const point = is.vector(Shape.Float, 3, 32);
  return [
    [BuiltIn.LaunchIdKHR, input(Stage.RayTracing, is.vector(Shape.Int, 3, 32), 4266)],
    [BuiltIn.LaunchSizeKHR, input(Stage.RayTracing, is.vector(Shape.Int, 3, 32), 4269)],
    [BuiltIn.WorldRayOriginKHR, input(onRay, point, 4431)],
    [BuiltIn.WorldRayDirectionKHR, input(onRay, point, 4428)],
    [BuiltIn.RayTminKHR, input(onRay, is.FLOAT32, 4351)],
    [BuiltIn.RayTmaxKHR, input(onRay, is.FLOAT32, 4348)],
    [BuiltIn.IncomingRayFlagsKHR, input(onRay, is.INT32, 4248)],
    [BuiltIn.CullMaskKHR, input(onRay, is.INT32, 6735)],
    [BuiltIn.ObjectRayOriginKHR, input(onObject, point, 4302)],
    [BuiltIn.ObjectRayDirectionKHR, input(onObject, point, 4299)],
    [BuiltIn.ObjectToWorldKHR, input(onObject, is.matrixOf(point, 4), 4305)],
    [BuiltIn.WorldToObjectKHR, input(onObject, is.matrixOf(point, 4), 4434)],
    [BuiltIn.InstanceId, input(onObject, is.INT32, 4254)],
    [BuiltIn.InstanceCustomIndexKHR, input(onObject, is.INT32, 4251)],
    [BuiltIn.RayGeometryIndexKHR, input(onObject, is.INT32, 4345)],
    [BuiltIn.HitKindKHR, input(Stage.Hit, is.INT32, 4242)],
    [BuiltIn.HitTriangleVertexPositionsKHR, input(Stage.Hit, is.arrayOf(point, 3), 8747)],
    [BuiltIn.HitTNV, input(Stage.Hit, is.FLOAT32, 4245)],
  ];
}

function vendorBuiltIns(): [BuiltIn, BuiltInRule][] {
  const [pair, point] = [is.vector(Shape.Float, 2, 32), is.vector(Shape.Float, 3, 32)];
  const ints = is.arrayOf(is.INT32);
  const tile = (count: number, first: number): BuiltInRule =>
    input(Stage.Fragment | Stage.Compute, is.vector(Shape.Unsigned, count, 32), first);
  const middle = Stage.Tessellation | Stage.Geometry;
  const perView = (type: is.TypeRule, first: number): BuiltInRule => ({
    ...output(Stage.MeshNV, type, first),
    typeRule: first + 3,
    arrayedIn: Stage.MeshNV,
  });
  // glslang declares these in the output block of a tessellation control shader too.
  const mask = (type: is.TypeRule, first: number): BuiltInRule => ({
    ...output(Stage.Vertex | middle | Stage.MeshNV, type, first),
    arrayedIn: Stage.Control | Stage.MeshNV,
  });
  const distances = is.arrayOf(is.arrayOf(is.FLOAT32));
  return [
    [BuiltIn.BaryCoordNoPerspAMD, input(Stage.Fragment, pair, 4157)],
    // Vulkan's text says three components, but the extension and glslang have two.
    [BuiltIn.BaryCoordNoPerspCentroidAMD, input(Stage.Fragment, is.either(pair, point), 4163)],
    [BuiltIn.BaryCoordNoPerspSampleAMD, input(Stage.Fragment, pair, 4166)],
    [BuiltIn.BaryCoordPullModelAMD, input(Stage.Fragment, point, 4169)],
    [BuiltIn.BaryCoordSmoothAMD, input(Stage.Fragment, pair, 4172)],
    [BuiltIn.BaryCoordSmoothCentroidAMD, input(Stage.Fragment, pair, 4175)],
    [BuiltIn.BaryCoordSmoothSampleAMD, input(Stage.Fragment, pair, 4178)],
    [BuiltIn.ShaderIndexAMDX, everywhere(is.INT32, 9175)],
    [BuiltIn.TileOffsetQCOM, tile(2, 10626)],
    [BuiltIn.TileDimensionQCOM, tile(3, 10629)],
    [BuiltIn.TileApronSizeQCOM, tile(2, 10632)],
    [BuiltIn.TaskCountNV, output(Stage.TaskNV, is.INT32, 4384)],
    [BuiltIn.PrimitiveCountNV, output(Stage.MeshNV, is.INT32, 4327)],
    [BuiltIn.PrimitiveIndicesNV, output(Stage.MeshNV, ints, 4338)],
    [BuiltIn.MeshViewCountNV, input(Stage.MeshNV | Stage.TaskNV, is.INT32, 4287)],
    [BuiltIn.MeshViewIndicesNV, input(Stage.MeshNV | Stage.TaskNV, ints, 4290)],
    [BuiltIn.ClipDistancePerViewNV, perView(distances, 4192)],
    [BuiltIn.CullDistancePerViewNV, perView(distances, 4201)],
    [BuiltIn.LayerPerViewNV, perView(ints, 4277)],
    [
      BuiltIn.PositionPerViewNV,
      {
        ...simple(is.arrayOf(is.vector(Shape.Float, 4, 32)), middle, Stage.Vertex | middle | Stage.MeshNV, 4322),
        typeRule: 4325,
        arrayedIn: middle | Stage.MeshNV,
      },
    ],
    [BuiltIn.ViewportMaskNV, mask(ints, 4409)],
    // In a mesh shader, each view has an array.
    [BuiltIn.ViewportMaskPerViewNV, mask(is.either(ints, is.arrayOf(ints)), 4412)],
    [BuiltIn.CurrentRayTimeNV, input(Stage.Intersection | Stage.Hit | Stage.Miss, is.FLOAT32, 4942)],
    [BuiltIn.HitIsSphereNV, input(Stage.Hit, is.BOOL, 10513)],
    [BuiltIn.HitIsLSSNV, input(Stage.Hit, is.BOOL, 10516)],
    [BuiltIn.HitSpherePositionNV, input(Stage.Hit, point, 10519)],
    [BuiltIn.HitSphereRadiusNV, input(Stage.Hit, is.FLOAT32, 10522)],
    [BuiltIn.HitLSSPositionsNV, input(Stage.Hit, is.arrayOf(point, 2), 10525)],
    [BuiltIn.HitLSSRadiiNV, input(Stage.Hit, is.arrayOf(is.FLOAT32, 2), 10528)],
    [BuiltIn.ClusterIDNV, input(Stage.Hit, is.INT32, 10531)],
  ];
}
