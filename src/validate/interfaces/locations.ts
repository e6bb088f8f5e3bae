import { TypeTable } from "../../analysis/type-table.js";
import type { Inst } from "../../ir/handles.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isVariable } from "../../spirv/opcodes.js";
import { OpVariable, Repeated } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { dataTypeOf, perRun, standalone, storageName } from "../environment/run.js";
import { type Entry, entriesOf, Stage } from "../stages/stages.js";
import { componentWidth, laneCount } from "../types/shapes.js";
import { membersOf, withoutArray, withoutArrays } from "../types/type-facts.js";

const COMPONENTS = 4;
/** No device has this many locations; the cap keeps a huge array from costing time. */
const TRACKED_LOCATIONS = 4096;
export const STAGES_WITH_LOCATIONS = Stage.Vertex | Stage.Tessellation | Stage.Geometry | Stage.Fragment;

/** Vulkan's "Location and Component Assignment". */
export const locationRules: RuleFamily = {
  module(v) {
    if (!v.isVulkan) return;
    for (const entry of entriesOf(v)) {
      if (!(entry.stage & STAGES_WITH_LOCATIONS)) continue;
      const spaces: Spaces = new Map();
      for (const variable of new Set(entry.interface))
        if (isInputOrOutput(v, variable)) assign(v, entry, variable, spaces);
    }
  },
};

/** The components in use at each location, for each set of locations that an entry point has. */
type Spaces = Map<string, number[]>;

export function isInputOrOutput({ ir }: Validation, variable: Inst): boolean {
  if (!isVariable(ir.op(variable))) return false;
  return (
    ir.literal(variable, OpVariable.StorageClass) === StorageClass.Input ||
    ir.literal(variable, OpVariable.StorageClass) === StorageClass.Output
  );
}

/** Whether a variable has an outer array, indexed by vertex, that takes no locations. */
function isPerVertex({ ir }: Validation, entry: Entry, variable: Inst): boolean {
  const isInput = ir.literal(variable, OpVariable.StorageClass) === StorageClass.Input;
  if (entry.stage === Stage.Fragment) return isInput && ir.decorations.has(variable, Decoration.PerVertexKHR);
  if (entry.stage === Stage.Geometry) return isInput;
  const isArrayed = entry.stage === Stage.Control || (entry.stage === Stage.Evaluation && isInput);
  return isArrayed && !ir.decorations.has(variable, Decoration.Patch);
}

/** NaN for a type that cannot be given locations. */
const locationCounts = perRun(
  ({ ir }) =>
    new TypeTable<number>(ir, Number.NaN, (type, table) => {
      switch (ir.op(type)) {
        case Op.TypeInt:
        case Op.TypeFloat:
          return 1;
        case Op.TypeVector:
        case Op.TypeVectorIdEXT:
          return componentWidth(ir, type) === 64 && (laneCount(ir, type) ?? 1) > 2 ? 2 : 1;
        case Op.TypeMatrix:
        case Op.TypeArray:
          return table.get(ir.operand(type, Repeated.Element)) * (ir.types.partCount(type) || 1);
        case Op.TypeStruct:
          return ir.operands(type).reduce((sum: number, member) => sum + table.get(member), 0);
        default:
          return ir.types.storageClass(type) === StorageClass.PhysicalStorageBuffer ? 1 : Number.NaN;
      }
    }),
);

/** Inputs, outputs, patches, the second source of blending and each geometry stream number their locations apart. */
function spaceOf({ ir }: Validation, entry: Entry, variable: Inst): string {
  const { decorations } = ir;
  const isSecondSource = entry.stage === Stage.Fragment && decorations.value(variable, Decoration.Index) === 1;
  const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
  const hasStreams = entry.stage === Stage.Geometry && storage === StorageClass.Output;
  const stream = (hasStreams && decorations.value(variable, Decoration.Stream)) || 0;
  return `${storage} ${isSecondSource} ${decorations.has(variable, Decoration.Patch)} ${stream}`;
}

function assign(v: Validation, entry: Entry, variable: Inst, spaces: Spaces): void {
  const { ir } = v;
  const { decorations } = ir;
  const declared = dataTypeOf(ir, variable);
  const type = isPerVertex(v, entry, variable) ? withoutArray(ir, declared) : declared;
  if (decorations.has(variable, Decoration.BuiltIn) || membersOf(v, type).any(Decoration.BuiltIn)) return;
  const key = spaceOf(v, entry, variable);
  const space = spaces.get(key) ?? [];
  spaces.set(key, space);
  const location = decorations.value(variable, Decoration.Location);
  const members = membersOf(v, withoutArrays(v, type));
  if (location !== undefined) {
    if (lacksMemberLocations(v, variable, withoutArrays(v, type))) {
      occupy(v, variable, space, type, location, decorations.value(variable, Decoration.Component) ?? 0);
    }
  } else if (ir.op(type) !== Op.TypeStruct || !decorations.has(type, Decoration.Block)) {
    const rule = ir.op(type) === Op.TypeStruct ? "Location-04917" : "Location-04916";
    v.fault(variable, "location/missing", `${v.name(variable)} needs a Location`, standalone(v, rule));
  } else {
    for (let i = 0; i < ir.operandCount(type); i++) {
      const own = members.value(i, Decoration.Location);
      if (own === undefined) {
        const message = `${v.name(variable)} has no Location, so member ${i} of its block needs one`;
        v.fault(variable, "location/missing", message, standalone(v, "Location-04919"));
      } else if (lacksMemberLocations(v, variable, ir.operand(type, i))) {
        occupy(v, variable, space, ir.operand(type, i), own, members.value(i, Decoration.Component) ?? 0);
      }
    }
  }
}

/** Like spirv-val, this does not look into arrays. */
const locatesMembers = perRun(
  (v) =>
    new TypeTable<boolean>(
      v.ir,
      false,
      (type, table) =>
        v.ir.op(type) === Op.TypeStruct &&
        (membersOf(v, type).any(Decoration.Location) || v.ir.operands(type).some((member) => table.get(member))),
    ),
);

/** For the type of a variable or member that has a Location. */
function lacksMemberLocations(v: Validation, variable: Inst, type: Inst): boolean {
  if (!locatesMembers(v).get(type)) return true;
  const message = `${v.name(variable)} gives ${v.name(type)} a Location, so the members within cannot have their own`;
  v.fault(variable, "location/on-members", message, standalone(v, "Location-04918"));
  return false;
}

function occupy(v: Validation, variable: Inst, space: number[], type: Inst, first: number, component: number): void {
  const { ir } = v;
  const count = locationCounts(v).get(type);
  if (Number.isNaN(count)) {
    v.fault(variable, "location/type", `the type of ${v.name(variable)} cannot be given a location`);
    return;
  }
  const element = withoutArrays(v, type);
  const width = ir.types.isPointer(element) ? 64 : ir.op(element) === Op.TypeMatrix ? 0 : componentWidth(ir, element);
  const words = width === 0 ? COMPONENTS : (laneCount(ir, element) ?? COMPONENTS) * (width === 64 ? 2 : 1);
  // The components of one element, which spill into a second location if it is a long 64-bit vector.
  const masks = ((1 << Math.min(words, 2 * COMPONENTS)) - 1) << (width === 0 ? 0 : component % COMPONENTS);
  // Like spirv-val, follow only the outer array of a variable, and only the first element of a member that fills a location.
  const isMember = !ir.decorations.has(variable, Decoration.Location);
  const period = isMember ? (words >= COMPONENTS ? count : 1) : locationCounts(v).get(withoutArray(ir, type));
  for (let location = first; location < Math.min(first + count, TRACKED_LOCATIONS); location++) {
    const step = width === 0 ? 0 : (location - first) % period;
    const mask = step < 2 ? (masks >> (COMPONENTS * step)) & 0xf : 0;
    const clash = (space[location] ?? 0) & mask;
    space[location] = (space[location] ?? 0) | mask;
    if (clash === 0) continue;
    const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
    const place = `location ${location}, component ${31 - Math.clz32(clash & -clash)}`;
    const rule = storage === StorageClass.Input ? "OpEntryPoint-08721" : "OpEntryPoint-08722";
    const message = `${v.name(variable)} overlaps another ${storageName(storage)} at ${place}`;
    v.fault(variable, "location/overlap", message, standalone(v, rule));
    return;
  }
}
