import { type EntryPoint, entryPoints, executionModes } from "../../ir/entry-points.js";
import { type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, DebugOp, Decoration, Op, OperandKind } from "../../spirv/enums.js";
import { ExtSet, enumerants } from "../../spirv/grammar.js";
import { OpCapability, OpExtension, OpExtInst, OpName, OpString } from "../../spirv/operand-names.js";
import { encodeString, quoted } from "../../spirv/strings.js";
import { validateIr } from "../../validate/validate.js";
import { removeDeadFunctions } from "../calls/dead-functions.js";
import { removeDeadGlobals } from "../dead-code/dead-globals.js";
import { debugOpOf } from "../debug/debug-insts.js";
import { liftDebugInfo } from "../debug/lift.js";
import { lowerDebugInfo } from "../debug/lower.js";
import { eraseNonSemantic } from "../debug/strip-debug.js";
import { badArgument, modulePass, type PassOptions } from "../pass.js";
import { refuse } from "../refusal.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { selectEntryPoint } from "./entry-point-selection.js";

export const keepEntryPoint = wholeModulePass<string>(
  {
    name: "keep-entry-point",
    summary:
      "Removes every other entry point, with the functions, variables and stage capabilities that only those need. " +
      "STAGE, such as frag or Fragment, tells entry points of one name apart.",
    changesMeaning: true,
    guarantees: true,
    argument: {
      syntax: "NAME[:STAGE]",
      required: true,
      example: "main",
      parse: (text) => text || badArgument("the name of an entry point"),
    },
  },
  (ir, { argument, options }) => {
    const kept = selectEntryPoint(ir, argument);
    const dropped = entryPoints(ir).filter(({ inst }) => inst !== kept.inst);
    if (dropped.length === 0) return;
    for (const { inst, fn } of dropped) {
      ir.erase(inst);
      if (fn === kept.fn) continue;
      for (const mode of executionModes(ir, fn)) ir.erase(mode);
      eraseNonSemantic(ir, descriptionsOf(ir, fn));
    }
    removeDeadFunctions(ir);
    for (const variable of new Set(dropped.flatMap((entry) => entry.interface))) {
      const isPreserved = options.preserveBindings && ir.decorations.has(variable, Decoration.Binding);
      if (!ir.hasUses(variable) && !isPreserved) ir.erase(variable);
    }
    removeDeadGlobals(ir, options, { variables: "unlisted", constants: true, types: true });
    lowerDebugInfo(ir);
    eraseDebugEntryPoints(ir);
    dropStageCapabilities(ir, dropped, options);
    liftDebugInfo(ir);
  },
);

export const renameEntryPoint = modulePass<{ from: string | undefined; to: string }>(
  {
    name: "rename-entry-point",
    summary: "Gives an entry point another name. OLD may be left out if the module has only one.",
    changesMeaning: true,
    argument: {
      syntax: "[OLD[:STAGE]=]NEW",
      required: true,
      example: "shade",
      parse(text = "") {
        const [, from, to] = /^(?:([^=]+)=)?([^=\0]+)$/.exec(text) ?? badArgument("NEW or OLD=NEW");
        return { from, to };
      },
    },
  },
  (ir, { argument: { from, to } }) => {
    const { inst, model, fn, name, interface: variables } = selectEntryPoint(ir, from);
    if (name === to) return;
    const rival = entryPoints(ir).find((entry) => entry.model === model && entry.name === to);
    if (rival) refuse(ir, `an entry point of that stage is already called ${quoted(to)}`, rival.inst);
    ir.setOperands(inst, [model, fn, ...encodeString(to), ...variables]);
    for (const label of ir.children(Section.Names)) {
      if (ir.op(label) === Op.Name && ir.operand(label, OpName.Target) === fn && ir.string(label, OpName.Name) === name)
        ir.setOperands(label, [fn, ...encodeString(to)]);
    }
    for (const description of descriptionsOf(ir, fn)) {
      ir.forEachOperand(description, (def, index) => {
        if (ir.op(def) !== Op.String || ir.string(def, OpString.String) !== name) return;
        ir.setOperand(description, index, ir.insertAfter(def, ir.create(Op.String, NONE, encodeString(to))));
      });
    }
  },
);

/** The reflection instructions about a function, such as clspv's Kernel, which must repeat its name. */
function descriptionsOf(ir: Ir, fn: Inst): Inst[] {
  return ir.uses.users(fn).filter((user) => ir.syntax.extSetOf(user) === ExtSet.OtherNonSemantic);
}

/** Erases the DebugEntryPoint of each function that is no longer defined. */
function eraseDebugEntryPoints(ir: Ir): void {
  for (const inst of ir.children(Section.Globals)) {
    if (debugOpOf(ir, inst) !== DebugOp.DebugEntryPoint) continue;
    const users = ir.uses.users(ir.operand(inst, OpExtInst.Operand1));
    if (!users.some((user) => debugOpOf(ir, user) === DebugOp.DebugFunctionDefinition)) eraseNonSemantic(ir, [inst]);
  }
}

/**
 * A device without a stage refuses a module that declares its capability. Such a capability also enables built-ins,
 * types and instructions of other stages, so the validator says whether it can go.
 */
function dropStageCapabilities(ir: Ir, dropped: readonly EntryPoint[], options: PassOptions): void {
  const ofStages = dropped.flatMap(
    ({ model }) => enumerants(OperandKind.ExecutionModel).get(model)?.capabilities ?? [],
  );
  const faults = (): number => validateIr(ir, { targetEnv: options.targetEnv.name, skipBlockLayout: true }).length;
  const tryErasing = (declaration: Inst): boolean => {
    const [before, section] = [faults(), ir.parent(declaration)];
    const spare = ir.copy(declaration);
    ir.erase(declaration);
    // The capability of every stage implies this one.
    ir.features.require(Capability.Shader);
    const isNeeded = faults() > before;
    if (isNeeded) ir.append(section, spare);
    return !isNeeded;
  };
  for (const inst of ir.children(Section.Capabilities)) {
    const capability = ir.op(inst) === Op.Capability ? ir.literal(inst, OpCapability.Capability) : Capability.Shader;
    const isOfStage =
      ofStages.includes(capability) && capability !== Capability.Shader && capability !== Capability.Kernel;
    if (!isOfStage || !tryErasing(inst)) continue;
    const extensions = enumerants(OperandKind.Capability).get(capability)?.extensions ?? [];
    for (const extension of ir.children(Section.Extensions)) {
      if (ir.op(extension) === Op.Extension && extensions.includes(ir.string(extension, OpExtension.Name)))
        tryErasing(extension);
    }
  }
}
