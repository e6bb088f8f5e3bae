import { callGraphOf } from "../../analysis/call-graph.js";
import { belongsInInterface } from "../../ir/entry-points.js";
import { type Inst, NONE, Section } from "../../ir/handles.js";
import { Capability, Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isVariable } from "../../spirv/opcodes.js";
import { OpFunctionCall, OpVariable } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { globalVariables, standalone, storageName } from "../environment/run.js";
import { type Entry, entriesOf, entriesReaching, entryName, Stage, stagesOfModule, usesInCode } from "./stages.js";

/** Entry points and their interface lists (§2.16.1, OpEntryPoint). */
export const entryPointRules: RuleFamily = {
  module(v) {
    const entries = entriesOf(v);
    const { features } = v.ir;
    if (!v.ir.first(Section.EntryPoints) && !features.has(Capability.Linkage) && !features.has(Capability.GraphARM)) {
      v.fault(NONE, "entry-point/missing", "a module needs an entry point, unless it has the Linkage capability");
    }
    const seen = new Set<string>();
    for (const entry of entries) {
      const key = `${entry.model} ${entry.name}`;
      if (seen.has(key)) {
        v.fault(entry.inst, "entry-point/duplicate", "another entry point has the same name and execution model");
      }
      seen.add(key);
      checkFunction(v, entry);
      checkInterfaceList(v, entry);
    }
    checkUsedVariablesAreListed(v, entries);
    const stages = stagesOfModule(v);
    if (stages & (Stage.TaskEXT | Stage.MeshEXT) && stages & (Stage.TaskNV | Stage.MeshNV)) {
      const message = "a module cannot mix the NV and the EXT task and mesh execution models";
      v.fault(entries[0].inst, "entry-point/mixed-mesh", message, standalone(v, "MeshEXT-07102"));
    }
  },
};

function checkFunction(v: Validation, entry: Entry): void {
  const { ir } = v;
  const { inst, fn } = entry;
  if (!ir.types.isVoid(ir.typeOf(fn))) {
    v.fault(inst, "entry-point/signature", `${entryName(v, entry)} must return void`, standalone(v, "None-04633"));
  }
  if (entry.stage !== Stage.Kernel && ir.parameters(fn).length > 0) {
    const message = `${entryName(v, entry)} must have no parameters`;
    v.fault(inst, "entry-point/signature", message, standalone(v, "None-04633"));
  }
  const call = ir.uses
    .users(fn)
    .find((user) => ir.op(user) === Op.FunctionCall && ir.operand(user, OpFunctionCall.Function) === fn);
  if (call) v.fault(call, "entry-point/called", `${entryName(v, entry)} cannot also be the target of a call`);
  if (ir.decorations.has(fn, Decoration.LinkageAttributes)) {
    v.fault(inst, "entry-point/linkage", `${entryName(v, entry)} cannot have LinkageAttributes`);
  }
  if (!v.isVulkan) return;
  const graph = callGraphOf(ir);
  for (const reached of graph.reachableFrom([fn])) {
    if (!graph.isRecursive(reached)) continue;
    const message = `Vulkan forbids recursion, but ${entryName(v, entry)} reaches the recursive ${v.name(reached)}`;
    v.fault(inst, "entry-point/recursion", message, standalone(v, "None-04634"));
    return;
  }
}

/** Storage classes of which Vulkan allows one variable in an interface. */
const SINGLE_VARIABLE_RULES: ReadonlyMap<StorageClass, string> = new Map([
  [StorageClass.PushConstant, "OpVariable-06673"],
  [StorageClass.IncomingRayPayloadKHR, "IncomingRayPayloadKHR-04700"],
  [StorageClass.HitAttributeKHR, "HitAttributeKHR-04702"],
  [StorageClass.IncomingCallableDataKHR, "IncomingCallableDataKHR-04706"],
]);

function checkInterfaceList(v: Validation, entry: Entry): void {
  const { ir } = v;
  const listed = new Set<Inst>();
  const classes = new Set<StorageClass>();
  for (const variable of entry.interface) {
    if (!isVariable(ir.op(variable)) || ir.literal(variable, OpVariable.StorageClass) === StorageClass.Function) {
      v.fault(
        entry.inst,
        "interface/not-global",
        `an interface lists global variables; ${v.name(variable)} is not one`,
      );
      continue;
    }
    const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
    if (!belongsInInterface(ir, variable)) {
      const found = `${v.name(variable)} is in ${storageName(storage)}`;
      v.fault(entry.inst, "interface/storage", `before SPIR-V 1.4 an interface lists only Input and Output; ${found}`);
    } else if (listed.has(variable) && ir.header.version >= Version.V1_4) {
      v.fault(entry.inst, "interface/duplicate", `${v.name(variable)} is listed twice in the interface`);
    } else if (classes.has(storage) && allowsOneVariable(v, storage)) {
      const message = `${entryName(v, entry)} can list only one ${storageName(storage)} variable`;
      v.fault(entry.inst, "interface/several", message, standalone(v, SINGLE_VARIABLE_RULES.get(storage)));
    }
    listed.add(variable);
    classes.add(storage);
  }
}

function allowsOneVariable(v: Validation, storage: StorageClass): boolean {
  if (storage === StorageClass.TaskPayloadWorkgroupEXT) return true;
  if (storage === StorageClass.PushConstant && v.ir.features.has(Capability.PushConstantBanksNV)) return false;
  return v.isVulkan && SINGLE_VARIABLE_RULES.has(storage);
}

function checkUsedVariablesAreListed(v: Validation, entries: readonly Entry[]): void {
  const { ir } = v;
  const lists = new Map(entries.map((entry) => [entry, new Set(entry.interface)]));
  const listings = new Map<Inst, number>();
  for (const list of lists.values()) for (const each of list) listings.set(each, (listings.get(each) ?? 0) + 1);
  for (const variable of globalVariables(v)) {
    if (!belongsInInterface(ir, variable) || (listings.get(variable) ?? 0) === entries.length) continue;
    for (const use of usesInCode(v, variable)) {
      for (const entry of entriesReaching(v, use)) {
        if (lists.get(entry)?.has(variable)) continue;
        lists.get(entry)?.add(variable);
        const message = `${v.name(variable)} is used by ${entryName(v, entry)}, but is not listed in its interface`;
        v.fault(use, "interface/unlisted", message);
      }
    }
  }
}
