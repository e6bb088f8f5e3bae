import { Builder } from "../../ir/builder.js";
import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, Op, Scope } from "../../spirv/enums.js";
import { instructions, opName } from "../../spirv/grammar.js";
import { OpCapability, OpExtInst, OpGroupBroadcast, OpGroupUMaxNonUniformAMD } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import { refuse } from "../refusal.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { type Lowering, lowerBallot, lowerGcn, lowerTrinary } from "./amd-instructions.js";
import { removeExtensions } from "./extensions.js";

const BALLOT = "SPV_AMD_shader_ballot";

/** Each extension has an instruction set of its own name. */
const LOWERINGS: ReadonlyMap<string, Lowering> = new Map([
  [BALLOT, lowerBallot],
  ["SPV_AMD_gcn_shader", lowerGcn],
  ["SPV_AMD_shader_trinary_minmax", lowerTrinary],
]);

/** In the order in which both OpGroupIAdd and OpGroupIAddNonUniformAMD are followed by their kin. */
const REDUCTIONS = [
  Op.GroupNonUniformIAdd,
  Op.GroupNonUniformFAdd,
  Op.GroupNonUniformFMin,
  Op.GroupNonUniformUMin,
  Op.GroupNonUniformSMin,
  Op.GroupNonUniformFMax,
  Op.GroupNonUniformUMax,
  Op.GroupNonUniformSMax,
];

export const amdExtensionsToKhr = wholeModulePass(
  {
    name: "amd-ext-to-khr",
    summary:
      "Replaces SPV_AMD_shader_ballot, SPV_AMD_gcn_shader and SPV_AMD_shader_trinary_minmax with core and KHR " +
      "instructions. Subgroup operations raise the module to SPIR-V 1.3.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => {
    for (const set of ir.children(Section.Imports)) {
      const lower = LOWERINGS.get(ir.syntax.importOf(set)?.name ?? "");
      if (!lower) continue;
      for (const inst of ir.uses.users(set).reverse()) {
        const before = ir.prev(inst);
        const result = lower(
          Builder.before(ir, inst),
          ir.literal(inst, OpExtInst.Instruction),
          ir.typeOf(inst),
          ir.operands(inst, OpExtInst.Operand1),
        );
        for (let step = ir.prev(inst); step !== before; step = ir.prev(step))
          if (ir.typeOf(step) === ir.typeOf(inst)) ir.decorations.copy(inst, step);
        ir.replace(inst, result);
      }
      ir.erase(set);
    }
    if (ir.features.hasExtension(BALLOT)) replaceGroupOperations(ir);
    if (ir.features.has(Capability.GroupNonUniform)) ir.header.version = Math.max(ir.header.version, Version.V1_3);
    removeExtensions(ir, [...LOWERINGS.keys()]);
  },
);

function replaceGroupOperations(ir: Ir): void {
  for (const fn of ir.bodies()) {
    ir.forEachInst(fn, (inst) => {
      if (instructions.get(ir.op(inst))?.capabilities.includes(Capability.Groups) && !replace(ir, inst))
        refuse(ir, `${opName(ir.op(inst))} has no counterpart outside AMD's extension at this scope`, inst);
    });
  }
  for (const inst of ir.children(Section.Capabilities)) {
    if (ir.op(inst) === Op.Capability && ir.literal(inst, OpCapability.Capability) === Capability.Groups)
      ir.erase(inst);
  }
}

function replace(ir: Ir, inst: Inst): boolean {
  const op = ir.op(inst);
  const reduction = REDUCTIONS[op - Op.GroupIAddNonUniformAMD] ?? REDUCTIONS[op - Op.GroupIAdd];
  const vote = op === Op.GroupAll ? Op.GroupNonUniformAll : op === Op.GroupAny ? Op.GroupNonUniformAny : undefined;
  const broadcast =
    op === Op.GroupBroadcast && ir.types.isScalar(ir.typeOf(ir.operand(inst, OpGroupBroadcast.LocalId)))
      ? Op.GroupNonUniformShuffle
      : undefined;
  if (
    !(reduction ?? vote ?? broadcast) ||
    ir.constants.index(ir.operand(inst, OpGroupUMaxNonUniformAMD.Execution)) !== Scope.Subgroup
  )
    return false;
  if (broadcast) ir.features.require(Capability.GroupNonUniformShuffle);
  else ir.features.require(vote ? Capability.GroupNonUniformVote : Capability.GroupNonUniformArithmetic);
  ir.rewrite(inst, vote ?? broadcast ?? reduction, ir.operands(inst));
  return true;
}
