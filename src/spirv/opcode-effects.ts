import { Op } from "./enums.js";
import { isTerminator } from "./opcodes.js";

/** What an instruction does besides computing its result from its operands. */
export enum Effect {
  None = 0,
  /** Its result depends on memory that can change. */
  Reads = 1,
  Writes = 2,
  /** It must happen exactly as often, and in the same order, as written. */
  Observable = 4,
  /** It depends on which invocations execute it together, so it must not move to other control flow. */
  Convergent = 8,
  /** It is part of the function's shape: a phi, a variable, a merge instruction or a terminator. */
  Structural = 16,
  /** Its behaviour is undefined for some operands or for an unbound descriptor, so it must not run where it did not. */
  MayTrap = 32,
  /** It belongs in the block of its users (§2.16.1). */
  BlockLocal = 64,
  /** It goes through an index that must be the same for all invocations that execute it together. */
  UniformIndex = 128,
  /** It may depend on anything, even on the function that it stands in. */
  Opaque = 256,
  /** Atomics, barriers and calls: nothing moves across them. */
  Ordered = Reads | Writes | Observable | Convergent | MayTrap,
  Unknown = Ordered | Opaque,
}

/** One opcode, or the first and last of a run of them. */
type Opcodes = Op | readonly [Op, Op];

/** Every opcode whose effects are known. Where a row repeats an opcode, the later row holds. */
// biome-ignore format: a table
const ROWS: readonly (readonly [Effect, ...Opcodes[]])[] = [
  [Effect.Structural, Op.Phi, Op.Variable, Op.UntypedVariableKHR, Op.FunctionParameter, Op.Label, Op.LoopMerge, Op.SelectionMerge],
  [Effect.None,
    Op.Nop, Op.Undef, Op.SizeOf, Op.PtrEqual, Op.PtrNotEqual, Op.CooperativeMatrixLengthKHR,
    [Op.VectorShuffle, Op.Transpose], Op.CopyLogical, Op.CompositeConstructReplicateEXT,
    [Op.ConvertFToU, Op.Bitcast], Op.BitcastExtractEXT, Op.ConvertUToAccelerationStructureKHR,
    [Op.SNegate, Op.SMulExtended], Op.FmaKHR, [Op.SDot, Op.SUDotAccSat],
    [Op.Any, Op.FUnordGreaterThanEqual], [Op.ShiftRightLogical, Op.BitCount], Op.ImageSparseTexelsResident],
  [Effect.MayTrap,
    Op.UDiv, Op.SDiv, Op.UMod, Op.SRem, Op.SMod, Op.VectorExtractDynamic, Op.VectorInsertDynamic,
    [Op.AccessChain, Op.PtrAccessChain], Op.InBoundsPtrAccessChain, Op.PtrDiff, Op.ImageTexelPointer,
    Op.UntypedAccessChainKHR, Op.UntypedInBoundsAccessChainKHR, Op.UntypedPtrAccessChainKHR,
    Op.UntypedInBoundsPtrAccessChainKHR, Op.ArrayLength, Op.UntypedArrayLengthKHR,
    Op.ImageSampleExplicitLod, Op.ImageSampleDrefExplicitLod, Op.ImageSampleProjExplicitLod,
    Op.ImageSampleProjDrefExplicitLod, Op.ImageFetch, Op.ImageSparseSampleExplicitLod,
    Op.ImageSparseSampleDrefExplicitLod, Op.ImageSparseSampleProjExplicitLod, Op.ImageSparseSampleProjDrefExplicitLod,
    Op.ImageSparseFetch, [Op.ImageQueryFormat, Op.ImageQuerySamples]],
  [Effect.MayTrap | Effect.Convergent,
    Op.ImageSampleImplicitLod, Op.ImageSampleDrefImplicitLod, Op.ImageSampleProjImplicitLod,
    Op.ImageSampleProjDrefImplicitLod, Op.ImageSparseSampleImplicitLod, Op.ImageSparseSampleDrefImplicitLod,
    Op.ImageSparseSampleProjImplicitLod, Op.ImageSparseSampleProjDrefImplicitLod, Op.ImageQueryLod,
    Op.ImageGather, Op.ImageDrefGather, Op.ImageSparseGather, Op.ImageSparseDrefGather],
  [Effect.MayTrap | Effect.BlockLocal, Op.SampledImage, Op.Image],
  [Effect.Convergent, [Op.DPdx, Op.FwidthCoarse]],
  // Reads: what these see changes when an invocation is demoted, so no two are interchangeable.
  [Effect.Convergent | Effect.Reads,
    [Op.GroupNonUniformElect, Op.GroupNonUniformQuadSwap], Op.GroupNonUniformQuadAllKHR, Op.GroupNonUniformQuadAnyKHR,
    Op.GroupNonUniformPartitionEXT, Op.GroupNonUniformRotateKHR, Op.SubgroupBallotKHR, Op.SubgroupFirstInvocationKHR,
    Op.SubgroupAllKHR, Op.SubgroupAnyKHR, Op.SubgroupAllEqualKHR, Op.SubgroupReadInvocationKHR, Op.IsHelperInvocationEXT],
  [Effect.Reads | Effect.MayTrap,
    Op.Load, Op.ImageRead, Op.ImageSparseRead, Op.RayQueryGetIntersectionTypeKHR,
    Op.RayQueryGetIntersectionTriangleVertexPositionsKHR,
    [Op.RayQueryGetRayTMinKHR, Op.RayQueryGetIntersectionWorldToObjectKHR]],
  [Effect.Writes | Effect.MayTrap, Op.Store],
  [Effect.Reads | Effect.Writes | Effect.Observable | Effect.MayTrap, Op.CopyMemory, Op.CopyMemorySized],
  [Effect.Ordered,
    Op.FunctionCall, Op.ImageWrite, Op.ControlBarrier, Op.MemoryBarrier, Op.DemoteToHelperInvocation,
    [Op.EmitVertex, Op.EndStreamPrimitive], [Op.AtomicLoad, Op.AtomicXor], Op.AtomicFlagTestAndSet, Op.AtomicFlagClear,
    Op.AtomicFMinEXT, Op.AtomicFMaxEXT, Op.AtomicFAddEXT],
];

/** Entries are stored against `Unknown`, so that an opcode that no row lists may do anything. */
const table = new Uint16Array(1 << 16);
for (const [effects, ...runs] of ROWS) {
  for (const run of runs) {
    const [first, last] = typeof run === "number" ? [run, run] : run;
    table.fill(effects ^ Effect.Unknown, first, last + 1);
  }
}

/** The effects of an opcode for ordinary operands. `effectsOf` looks at the operands too. */
export function effectsOfOpcode(op: Op): Effect {
  const effects = table[op] ^ Effect.Unknown;
  return effects === Effect.Unknown && isTerminator(op) ? Effect.Structural : effects;
}
