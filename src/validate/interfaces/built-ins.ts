import { type Inst, NONE, Section } from "../../ir/handles.js";
import { BuiltIn, Capability, Decoration, ExecutionMode, Op, OperandKind, StorageClass } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";
import { isVariable } from "../../spirv/opcodes.js";
import { OpDecorate, OpVariable, Parameter } from "../../spirv/operand-names.js";
import type { FaultDetails, RuleFamily, Validation } from "../context.js";
import { builtInName } from "../decorations/names.js";
import { dataTypeOf, enumerantList, globalVariables, standalone, storageName } from "../environment/run.js";
import { hasAnyCapability } from "../features/availability.js";
import { fits } from "../operations/expect.js";
import { type Entry, entriesOf, entriesUsing, entryName, findMode, Stage, stageList } from "../stages/stages.js";
import { isArrayType, membersOf, withoutArray, withoutArrays } from "../types/type-facts.js";
import { type BuiltInRule, builtInRule, isNeverMember } from "./built-in-table.js";

/** A built-in that a variable holds, as a whole or in one member of its block. */
interface HeldBuiltIn {
  readonly builtIn: BuiltIn;
  readonly variable: Inst;
  /** NONE if the variable itself is decorated. */
  readonly block: Inst;
  readonly member: number;
}

/** Built-in variables and blocks: §2.16.1, and Vulkan's "Built-In Variables". */
export const builtInRules: RuleFamily = {
  instructions(on) {
    on(Op.TypeStruct, checkStruct);
    on(
      [Op.Constant, Op.SpecConstant, Op.ConstantNull, Op.ConstantComposite, Op.SpecConstantComposite],
      checkWorkgroupSize,
    );
  },
  module(v) {
    if (!v.ir.decorations.mayExist(Decoration.BuiltIn)) return;
    const held = new Map(globalVariables(v).map((variable) => [variable, builtInsOf(v, variable)]));
    for (const entry of entriesOf(v)) checkInterface(v, entry, held);
    if (!v.isVulkan) return;
    for (const local of decoratedLocals(v)) held.set(local, builtInsOf(v, local));
    for (const [variable, builtIns] of held) {
      if (builtIns.length === 0) continue;
      const { ir } = v;
      const isPlaced =
        ir.decorations.has(variable, Decoration.Location) || ir.decorations.has(variable, Decoration.Component);
      if (isPlaced && !isInArrayOfBlocks(v, builtIns[0])) {
        const message = `the built-in ${v.name(variable)} cannot have a Location or Component`;
        v.fault(variable, "built-in/location", message, standalone(v, "Location-04915"));
      }
      const users = entriesUsing(v, variable);
      for (const each of builtIns) checkBuiltIn(v, each, users);
    }
  },
};

/** AMD's and NVIDIA's built-ins, but for the few that spirv-val checks. */
const ADVISED_BUILT_INS = /^(?!SM|Warp|HitTNV)\w+(AMDX?|NV)$/;

function cite(builtIn: BuiltIn, rule: number): FaultDetails {
  const name = builtInName(builtIn);
  return { vuid: `VUID-${name}-${name}-${String(rule).padStart(5, "0")}`, isWarning: ADVISED_BUILT_INS.test(name) };
}

function builtInsOf(v: Validation, variable: Inst): HeldBuiltIn[] {
  const { ir } = v;
  const own = ir.decorations.value(variable, Decoration.BuiltIn);
  if (own !== undefined) return [{ builtIn: own, variable, block: NONE, member: 0 }];
  const block = withoutArrays(v, dataTypeOf(ir, variable));
  if (ir.op(block) !== Op.TypeStruct || !membersOf(v, block).any(Decoration.BuiltIn)) return [];
  return ir.operands(block).flatMap((_, member) => {
    const builtIn = membersOf(v, block).value(member, Decoration.BuiltIn);
    return builtIn === undefined ? [] : [{ builtIn, variable, block, member }];
  });
}

function checkStruct(v: Validation, struct: Inst): void {
  const { ir } = v;
  if (!ir.decorations.mayExist(Decoration.BuiltIn)) return;
  const members = membersOf(v, struct);
  if (!members.any(Decoration.BuiltIn)) return;
  if (ir.operands(struct).some((_, member) => !members.has(member, Decoration.BuiltIn))) {
    v.fault(
      struct,
      "built-in/mixed-struct",
      `either all or none of the members of ${v.name(struct)} must be built-ins`,
    );
  }
  const outer = ir.uses.users(struct).find((user) => ir.op(user) === Op.TypeStruct);
  if (outer) v.fault(outer, "built-in/nested", `${v.name(struct)} holds built-ins, so no struct can contain it`);
  if (!v.isVulkan) return;
  for (let member = 0; member < ir.operandCount(struct); member++) {
    const builtIn = members.value(member, Decoration.BuiltIn);
    if (builtIn !== undefined && !builtInRule(builtIn)?.arrayedIn)
      checkType(v, struct, builtIn, ir.operand(struct, member));
    if (builtIn !== undefined && isNeverMember(builtIn)) {
      v.fault(
        struct,
        "built-in/member",
        `the built-in ${builtInName(builtIn)} must be a variable of its own, not a member`,
      );
    }
  }
}

function checkType(v: Validation, at: Inst, builtIn: BuiltIn, type: Inst): void {
  const rule = builtInRule(builtIn);
  if (builtIn === BuiltIn.VertexId) {
    v.fault(at, "built-in/vulkan", "Vulkan has VertexIndex instead of VertexId", standalone(v, "BuiltIn-04668"));
  } else if (rule && !fits(v, type, rule.type)) {
    const message = `the built-in ${builtInName(builtIn)} must be ${rule.type.text}, not ${v.name(type)}`;
    v.fault(at, "built-in/type", message, cite(builtIn, rule.typeRule));
  }
}

function checkWorkgroupSize(v: Validation, constant: Inst): void {
  const { ir } = v;
  if (ir.decorations.value(constant, Decoration.BuiltIn) !== BuiltIn.WorkgroupSize) return;
  if (
    ir.op(constant) === Op.ConstantComposite &&
    ir.operands(constant).some((size) => ir.constants.index(size) === 0)
  ) {
    v.fault(constant, "mode/workgroup-size", "no dimension of a workgroup can be 0");
  }
  if (!v.isVulkan) return;
  checkType(v, constant, BuiltIn.WorkgroupSize, ir.typeOf(constant));
  for (const entry of entriesUsing(v, constant)) checkStage(v, constant, BuiltIn.WorkgroupSize, entry);
}

/** spirv-val leaves such built-ins, which have an element for each vertex, out of some rules. */
function isInArrayOfBlocks({ ir }: Validation, { block, variable }: HeldBuiltIn): boolean {
  return block !== NONE && block !== dataTypeOf(ir, variable);
}

function checkInterface(v: Validation, entry: Entry, held: ReadonlyMap<Inst, readonly HeldBuiltIn[]>): void {
  const { ir } = v;
  const seen = new Set<number>();
  const blocks = new Set<StorageClass>();
  for (const variable of entry.interface) {
    const builtIns = held.get(variable) ?? [];
    if (builtIns.length === 0 || isInArrayOfBlocks(v, builtIns[0])) continue;
    const type = dataTypeOf(ir, variable);
    const block = ir.op(type) === Op.TypeStruct && membersOf(v, type).any(Decoration.BuiltIn) ? type : NONE;
    if (block && !ir.decorations.has(block, Decoration.Block)) {
      v.fault(block, "built-in/block", `${v.name(block)} holds built-ins, so it must be decorated Block`);
    }
    const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
    const isInput = storage === StorageClass.Input;
    if (!isInput && storage !== StorageClass.Output) continue;
    const twice = (what: string): void => {
      const message = `${entryName(v, entry)} has ${what} as an ${storageName(storage)} twice`;
      v.fault(entry.inst, "built-in/duplicate", message, standalone(v, `OpEntryPoint-0965${isInput ? 8 : 9}`));
    };
    if (block && blocks.has(storage)) twice("a block of built-ins");
    else if (v.isVulkan) {
      for (const { builtIn } of builtIns) {
        const key = 2 * builtIn + Number(isInput);
        if (seen.has(key)) twice(builtInName(builtIn));
        seen.add(key);
      }
    }
    if (block) blocks.add(storage);
  }
}

/** The variables of functions that are decorated as built-ins. */
function decoratedLocals({ ir }: Validation): Inst[] {
  const locals: Inst[] = [];
  for (let inst = ir.first(Section.Annotations); inst; inst = ir.next(inst)) {
    if (ir.op(inst) !== Op.Decorate || ir.literal(inst, OpDecorate.Decoration) !== Decoration.BuiltIn) continue;
    const target = ir.operand(inst, OpDecorate.Target);
    if (isVariable(ir.op(target)) && !ir.isGlobal(target)) locals.push(target);
  }
  return locals;
}

function checkStage(v: Validation, at: Inst, builtIn: BuiltIn, entry: Entry): boolean {
  const rule = builtInRule(builtIn);
  if (!rule || entry.stage & (rule.inputs | rule.outputs)) return true;
  const allowed = `the built-in ${builtInName(builtIn)} is only for ${stageList(rule.inputs | rule.outputs)}`;
  v.fault(at, "built-in/stage", `${allowed}, but ${entryName(v, entry)} uses it`, cite(builtIn, rule.stageRule));
  return false;
}

/** Any member of a block speaks for the others, as in spirv-val. */
function isDecorated(v: Validation, held: HeldBuiltIn, kind: Decoration): boolean {
  return v.ir.decorations.has(held.variable, kind) || membersOf(v, held.block).any(kind);
}

function checkBuiltIn(v: Validation, held: HeldBuiltIn, users: ReadonlySet<Entry>): void {
  const { ir } = v;
  const { builtIn, variable } = held;
  const rule = builtInRule(builtIn);
  const type = dataTypeOf(ir, variable);
  if (!rule?.arrayedIn && !held.block) checkType(v, variable, builtIn, type);
  const isLevel = builtIn === BuiltIn.TessLevelInner || builtIn === BuiltIn.TessLevelOuter;
  if (isLevel && !held.block && !isDecorated(v, held, Decoration.Patch)) {
    const message = `the built-in ${builtInName(builtIn)} must be decorated Patch`;
    v.fault(variable, "built-in/needs", message, standalone(v, "TessLevelInner-10880"));
  }
  const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
  if (
    (builtIn === BuiltIn.SamplerHeapEXT || builtIn === BuiltIn.ResourceHeapEXT) &&
    storage !== StorageClass.UniformConstant
  ) {
    v.fault(variable, "built-in/storage", `the built-in ${builtInName(builtIn)} must be in UniformConstant`, {
      ...cite(builtIn, builtIn === BuiltIn.SamplerHeapEXT ? 11239 : 11241),
      isWarning: ir.op(variable) === Op.Variable,
    });
  }
  if (!rule) return;
  const stages = storage === StorageClass.Input ? rule.inputs : storage === StorageClass.Output ? rule.outputs : 0;
  const misplaced = (where: string): void => {
    const message = `the built-in ${builtInName(builtIn)} cannot be in ${storageName(storage)}${where}`;
    v.fault(
      variable,
      "built-in/storage",
      message,
      cite(builtIn, storage === StorageClass.Output ? rule.outputRule : rule.inputRule),
    );
  };
  if (stages === 0) misplaced("");
  for (const entry of stages === 0 ? [] : users) {
    if (!checkStage(v, variable, builtIn, entry)) continue;
    if (entry.stage & stages) checkUse(v, held, rule, entry);
    else misplaced(` for ${entryName(v, entry)}`);
  }
}

/** Modes that an entry point needs in order to use a built-in, and the number of the VUID. */
const NEEDED_MODES = new Map<BuiltIn, readonly [ExecutionMode, number]>([
  [BuiltIn.FragDepth, [ExecutionMode.DepthReplacing, 4216]],
  [BuiltIn.PrimitivePointIndicesEXT, [ExecutionMode.OutputPoints, 7042]],
  [BuiltIn.PrimitiveLineIndicesEXT, [ExecutionMode.OutputLinesEXT, 7048]],
  [BuiltIn.PrimitiveTriangleIndicesEXT, [ExecutionMode.OutputTrianglesEXT, 7054]],
]);

const PRIMITIVE_SOURCES = [
  Capability.Geometry,
  Capability.Tessellation,
  Capability.MeshShadingEXT,
  Capability.MeshShadingNV,
];

function checkUse(v: Validation, held: HeldBuiltIn, rule: BuiltInRule, entry: Entry): void {
  const { ir } = v;
  const { builtIn, variable } = held;
  const needs = (what: string, number: number): void => {
    const message = `the built-in ${builtInName(builtIn)} in ${entryName(v, entry)} needs ${what}`;
    v.fault(variable, "built-in/needs", message, cite(builtIn, number));
  };
  if (rule.arrayedIn) {
    const own = held.block ? ir.operand(held.block, held.member) : dataTypeOf(ir, variable);
    const mayBeArray = held.block
      ? entry.stage === Stage.MeshEXT && rule.perPrimitiveRule
      : entry.stage & rule.arrayedIn;
    checkType(v, variable, builtIn, mayBeArray && !fits(v, own, rule.type) ? withoutArray(ir, own) : own);
  }
  const mode = NEEDED_MODES.get(builtIn);
  if (mode && !findMode(v, entry, mode[0]))
    needs(`the mode ${enumerantName(OperandKind.ExecutionMode, mode[0])}`, mode[1]);
  if (
    (builtIn === BuiltIn.Layer || builtIn === BuiltIn.ViewportIndex) &&
    entry.stage & (Stage.Vertex | Stage.Evaluation)
  ) {
    const own = builtIn === BuiltIn.Layer ? Capability.ShaderLayer : Capability.ShaderViewportIndex;
    if (!ir.features.has(own) && !ir.features.has(Capability.ShaderViewportIndexLayerEXT)) {
      needs(
        `the capability ${enumerantName(OperandKind.Capability, own)} or ShaderViewportIndexLayerEXT`,
        rule.stageRule + 1,
      );
    }
  }
  if (builtIn === BuiltIn.PrimitiveId && entry.stage === Stage.Fragment && !hasAnyCapability(v, PRIMITIVE_SOURCES)) {
    const message = `a fragment shader's PrimitiveId needs the capability ${enumerantList(OperandKind.Capability, PRIMITIVE_SOURCES)}`;
    v.fault(variable, "built-in/needs", message, { vuid: "VUID-PrimitiveId-Fragment-04333" });
  }
  if (entry.stage !== Stage.MeshEXT) return;
  if (rule.perPrimitiveRule && !isDecorated(v, held, Decoration.PerPrimitiveEXT))
    needs("the decoration PerPrimitiveEXT", rule.perPrimitiveRule);
  const primitives = findMode(v, entry, ExecutionMode.OutputPrimitivesEXT);
  const type = dataTypeOf(ir, variable);
  const length = isArrayType(ir, type) ? ir.types.partCount(type) : undefined;
  if (rule.lengthRule && primitives && length !== 0 && length !== ir.literal(primitives, Parameter.First)) {
    needs(`an array of ${ir.literal(primitives, Parameter.First)}, as OutputPrimitivesEXT says`, rule.lengthRule);
  }
}
