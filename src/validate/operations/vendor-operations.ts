import { AmdBallot, AmdGcn, AmdMinMax, Op, StorageClass } from "../../spirv/enums.js";
import { VENDOR_TYPE } from "./rare-operations.js";
import { OperationTable, type SignatureRow, span } from "./signatures.js";
import * as is from "./type-rules.js";
import { RESULT } from "./type-rules.js";

const INTERPOLATE_AT_VERTEX = 1;

/** Vendors' opcodes that compute a value from values. */
export function addVendorOperations(table: OperationTable<Op>): void {
  const sameInts = is.sameInts(RESULT);
  const [singles, shorts] = [is.all(is.FLOATS, is.width(32)), is.all(is.INTS, is.width(16))];
  const alike = is.sameDimensions(RESULT);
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
  table.signatures(VENDOR_TYPE, [
    [span(Op.UCountLeadingZerosINTEL, Op.USubSatINTEL), is.INTS, sameInts, sameInts],
    [[Op.IMul32x16INTEL, Op.UMul32x16INTEL], is.all(is.INTS, is.width(32)), sameInts, is.all(is.INTS, alike)],
    [[Op.BitwiseFunctionINTEL], is.INTS, is.SAME, is.SAME, is.SAME, is.constant(is.INT32)],
    [[Op.ConvertFToBF16INTEL], shorts, is.all(singles, alike)],
    [[Op.ConvertBF16ToFINTEL], singles, is.all(shorts, alike)],
    [[Op.RoundFToTF32INTEL], singles, is.SAME],
    [[Op.ArithmeticFenceEXT], undefined, is.SAME],
    [[Op.SubgroupShuffleINTEL, Op.SubgroupShuffleXorINTEL], undefined, is.SAME, is.INT32],
    [[Op.SubgroupShuffleDownINTEL, Op.SubgroupShuffleUpINTEL], undefined, is.SAME, is.SAME, is.INT32],
    [floatGroups, is.FLOATS, is.INT32, undefined, is.SAME],
    [groups.filter((op) => !floatGroups.includes(op)), is.INTS, is.INT32, undefined, sameInts],
    [span(Op.GroupLogicalAndKHR, Op.GroupLogicalXorKHR), is.BOOLS, is.INT32, undefined, is.SAME],
    [[Op.ConvertUToImageNV, Op.ConvertHandleToImageINTEL], is.IMAGE, is.INTS],
    [[Op.ConvertUToSamplerNV, Op.ConvertHandleToSamplerINTEL], is.SAMPLER, is.INTS],
    [[Op.ConvertUToSampledImageNV, Op.ConvertHandleToSampledImageINTEL], is.SAMPLED_IMAGE, is.INTS],
    [[Op.ConvertImageToUNV], is.INTS, is.IMAGE],
    [[Op.ConvertSamplerToUNV], is.INTS, is.SAMPLER],
    [[Op.ConvertSampledImageToUNV], is.INTS, is.SAMPLED_IMAGE],
  ]);
}

function amdSignatures(set: string): SignatureRow<number>[] {
  const sameInts = is.sameInts(RESULT);
  const singles = (count: number): is.TypeRule => is.all(is.FLOATS, is.width(32), is.lanes(count));
  const floatForms = [AmdMinMax.FMin3AMD, AmdMinMax.FMax3AMD, AmdMinMax.FMid3AMD];
  switch (set) {
    case "SPV_AMD_shader_trinary_minmax":
      return [
        [floatForms, is.FLOATS, is.SAME, is.SAME, is.SAME],
        [
          span(AmdMinMax.FMin3AMD, AmdMinMax.SMid3AMD).filter((code) => !floatForms.includes(code)),
          is.INTS,
          sameInts,
          sameInts,
          sameInts,
        ],
      ];
    case "SPV_AMD_gcn_shader":
      return [
        [[AmdGcn.CubeFaceIndexAMD], singles(1), singles(3)],
        [[AmdGcn.CubeFaceCoordAMD], singles(2), singles(3)],
        [[AmdGcn.TimeAMD], is.all(is.INT, is.width(64))],
      ];
    case "SPV_AMD_shader_ballot":
      return [
        [[AmdBallot.SwizzleInvocationsAMD], undefined, is.SAME, is.all(is.INTS, is.lanes(4))],
        [[AmdBallot.SwizzleInvocationsMaskedAMD], undefined, is.SAME, is.all(is.INTS, is.lanes(3))],
        [[AmdBallot.WriteInvocationAMD], undefined, is.SAME, is.SAME, is.INT32],
        [[AmdBallot.MbcntAMD], is.INT32, is.INT],
      ];
    case "SPV_AMD_shader_explicit_vertex_parameter":
      return [[[INTERPOLATE_AT_VERTEX], is.NUMBERS, is.pointerInto(StorageClass.Input), is.INT]];
    default:
      return [];
  }
}

/** The rules of one of AMD's extended sets; none for any other set. */
export function vendorSetTable(set: string): OperationTable<number> {
  return new OperationTable<number>().signatures(VENDOR_TYPE, amdSignatures(set));
}
