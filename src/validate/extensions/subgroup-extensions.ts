import { Op, StorageClass } from "../../spirv/enums.js";
import { rareOperations, VENDOR_TYPE } from "../operations/rare-operations.js";
import { type OperationTable, span } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { RESULT } from "../operations/type-rules.js";
import { Shape } from "../types/shapes.js";

/** The subgroup instructions that are not in the core. */
export const subgroupExtensionRules = rareOperations(
  () => [
    ...[Op.SubgroupBallotKHR, Op.SubgroupFirstInvocationKHR, Op.SubgroupReadInvocationKHR],
    ...span(Op.SubgroupAllKHR, Op.SubgroupAllEqualKHR),
    ...[Op.GroupNonUniformQuadAllKHR, Op.GroupNonUniformQuadAnyKHR, Op.GroupNonUniformPartitionEXT],
    ...span(Op.SubgroupBlockReadINTEL, Op.SubgroupImageMediaBlockWriteINTEL),
    ...span(Op.Subgroup2DBlockLoadINTEL, Op.SubgroupMatrixMultiplyAccumulateINTEL),
    Op.SubgroupBlockPrefetchINTEL,
  ],
  (table) => {
    const ballot = is.vector(Shape.Int, 4, 32);
    const votes = [Op.SubgroupAllKHR, Op.SubgroupAnyKHR, Op.GroupNonUniformQuadAllKHR, Op.GroupNonUniformQuadAnyKHR];
    table.signatures(VENDOR_TYPE, [
      [[Op.SubgroupBallotKHR], ballot, is.BOOL],
      // The text allows only 32-bit scalars, and only Booleans to be compared. Compilers go further.
      [[Op.SubgroupFirstInvocationKHR, Op.SubgroupReadInvocationKHR], is.DATA, is.SAME, is.INT],
      [[Op.SubgroupAllEqualKHR], is.BOOL, is.DATA],
      [votes, is.BOOL, is.BOOL],
      [[Op.GroupNonUniformPartitionEXT], ballot, is.DATA],
    ]);
    addBlockOperations(table);
  },
);

/** SPV_INTEL_subgroups, media_block_io, subgroup_buffer_prefetch, 2d_block_io and subgroup_matrix_multiply_accumulate. */
function addBlockOperations(table: OperationTable<Op>): void {
  const fixed = is.constant(is.INT32);
  const global = is.pointerInto(StorageClass.CrossWorkgroup);
  const own = is.pointerInto(StorageClass.Function);
  const shape = [fixed, fixed, fixed, fixed];
  const region = [global, is.INT, is.INT, is.INT, is.vector(Shape.Int, 2)];
  table.signatures(VENDOR_TYPE, [
    [[Op.SubgroupBlockReadINTEL], is.NUMBERS, is.pointerTo(is.componentOfType(RESULT), "the result's component type")],
    [
      [Op.SubgroupBlockWriteINTEL],
      undefined,
      is.pointerTo(is.componentOfType(1), "the data's component type"),
      is.NUMBERS,
    ],
    [
      [Op.SubgroupImageBlockReadINTEL, Op.SubgroupImageMediaBlockReadINTEL],
      is.NUMBERS,
      is.IMAGE,
      is.INTS,
      is.INT,
      is.INT,
    ],
    [[Op.SubgroupImageBlockWriteINTEL], undefined, is.IMAGE, is.INTS, is.NUMBERS],
    [[Op.SubgroupImageMediaBlockWriteINTEL], undefined, is.IMAGE, is.INTS, is.INT, is.INT, is.NUMBERS],
    [[Op.SubgroupBlockPrefetchINTEL], undefined, is.all(global, is.pointerTo(is.INT)), fixed],
    [span(Op.Subgroup2DBlockLoadINTEL, Op.Subgroup2DBlockPrefetchINTEL), undefined, ...shape, ...region, own],
    [[Op.Subgroup2DBlockStoreINTEL], undefined, ...shape, own, ...region],
    [[Op.SubgroupMatrixMultiplyAccumulateINTEL], is.NUMBERS, fixed, is.NUMBERS, is.NUMBERS, is.NUMBERS],
  ]);
}
