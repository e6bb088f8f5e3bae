import { AmdBallot, AmdGcn, AmdMinMax, Op } from "../../spirv/enums.js";
import { Shape } from "../types/shapes.js";
import { OperationTable, type SignatureRow, span } from "./signatures.js";
import * as is from "./type-rules.js";
import { RESULT } from "./type-rules.js";

/** The specifications of these instructions give their types, although spirv-val does not check them. */
const CODE = "vendor/type";

function commonRules() {
  const [ints, floats] = [Shape.Int, Shape.Float].map((component) => is.shaped(component | Shape.ScalarOrVector));
  const int = is.shaped(Shape.Int | Shape.Scalar);
  return {
    ints,
    floats,
    int,
    int32: is.all(int, is.width(32)),
    same: is.sameType(RESULT),
    sameInts: is.sameInts(RESULT),
  };
}

/** Vendors' opcodes, and the events and queues of device-side enqueue (§3.3.22). */
export function addVendorOperations(table: OperationTable<Op>): void {
  const { ints, floats, int, int32, same, sameInts } = commonRules();
  const [singles, shorts] = [is.all(floats, is.width(32)), is.all(ints, is.width(16))];
  const alike = is.sameDimensions(RESULT);
  const event = is.declaredBy("a device event", Op.TypeDeviceEvent);
  const image = is.declaredBy("an image", Op.TypeImage);
  const sampler = is.declaredBy("a sampler", Op.TypeSampler);
  const sampledImage = is.declaredBy("a sampled image", Op.TypeSampledImage);
  const floatGroups = [
    Op.GroupFAddNonUniformAMD,
    Op.GroupFMinNonUniformAMD,
    Op.GroupFMaxNonUniformAMD,
    Op.GroupFMulKHR,
  ];
  const groups = [
    ...span(Op.GroupIAddNonUniformAMD, Op.GroupSMaxNonUniformAMD),
    ...span(Op.GroupIMulKHR, Op.GroupBitwiseXorKHR),
  ];
  table.signatures(CODE, [
    [span(Op.UCountLeadingZerosINTEL, Op.USubSatINTEL), ints, sameInts, sameInts],
    [[Op.IMul32x16INTEL, Op.UMul32x16INTEL], is.all(ints, is.width(32)), sameInts, is.all(ints, alike)],
    [[Op.BitwiseFunctionINTEL], ints, same, same, same, int32],
    [[Op.ConvertFToBF16INTEL], shorts, is.all(singles, alike)],
    [[Op.ConvertBF16ToFINTEL], singles, is.all(shorts, alike)],
    [[Op.RoundFToTF32INTEL], singles, same],
    [[Op.ArithmeticFenceEXT], undefined, same],
    [[Op.SubgroupShuffleINTEL, Op.SubgroupShuffleXorINTEL], undefined, same, int32],
    [[Op.SubgroupShuffleDownINTEL, Op.SubgroupShuffleUpINTEL], undefined, same, same, int32],
    [floatGroups, floats, int32, undefined, same],
    [groups.filter((op) => !floatGroups.includes(op)), ints, int32, undefined, sameInts],
    [
      span(Op.GroupLogicalAndKHR, Op.GroupLogicalXorKHR),
      is.shaped(Shape.Bool | Shape.ScalarOrVector),
      int32,
      undefined,
      same,
    ],
    [[Op.ConvertUToImageNV, Op.ConvertHandleToImageINTEL], image, ints],
    [[Op.ConvertUToSamplerNV, Op.ConvertHandleToSamplerINTEL], sampler, ints],
    [[Op.ConvertUToSampledImageNV, Op.ConvertHandleToSampledImageINTEL], sampledImage, ints],
    [[Op.ConvertImageToUNV], ints, image],
    [[Op.ConvertSamplerToUNV], ints, sampler],
    [[Op.ConvertSampledImageToUNV], ints, sampledImage],
    [[Op.RetainEvent, Op.ReleaseEvent, Op.SetUserEventStatus, Op.CaptureEventProfilingInfo], undefined, event, int],
    [[Op.IsValidEvent], is.shaped(Shape.Bool | Shape.Scalar), event],
    [[Op.CreateUserEvent], event],
    [[Op.GetDefaultQueue], is.declaredBy("a queue", Op.TypeQueue)],
    [[Op.EnqueueMarker, Op.EnqueueKernel], int32, is.declaredBy("a queue", Op.TypeQueue), int32],
  ]);
}

function amdSignatures(set: string): SignatureRow<number>[] {
  const { ints, floats, int, int32, same, sameInts } = commonRules();
  const singles = (count: number): is.TypeRule => is.all(floats, is.width(32), is.lanes(count));
  const floatForms = [AmdMinMax.FMin3AMD, AmdMinMax.FMax3AMD, AmdMinMax.FMid3AMD];
  switch (set) {
    case "SPV_AMD_shader_trinary_minmax":
      return [
        [floatForms, floats, same, same, same],
        [
          span(AmdMinMax.FMin3AMD, AmdMinMax.SMid3AMD).filter((code) => !floatForms.includes(code)),
          ints,
          sameInts,
          sameInts,
          sameInts,
        ],
      ];
    case "SPV_AMD_gcn_shader":
      return [
        [[AmdGcn.CubeFaceIndexAMD], singles(1), singles(3)],
        [[AmdGcn.CubeFaceCoordAMD], singles(2), singles(3)],
        [[AmdGcn.TimeAMD], is.all(int, is.width(64))],
      ];
    case "SPV_AMD_shader_ballot":
      return [
        [[AmdBallot.SwizzleInvocationsAMD], undefined, same, is.all(ints, is.lanes(4))],
        [[AmdBallot.SwizzleInvocationsMaskedAMD], undefined, same, is.all(ints, is.lanes(3))],
        [[AmdBallot.WriteInvocationAMD], undefined, same, same, int32],
        [[AmdBallot.MbcntAMD], int32, int],
      ];
    default:
      return [];
  }
}

/** The rules of one of AMD's extended sets; none for any other set. */
export function vendorSetTable(set: string): OperationTable<number> {
  return new OperationTable<number>().signatures(CODE, amdSignatures(set));
}
