import type { Inst } from "../ir/handles.js";
import type { Ir, ReadonlyIr } from "../ir/ir.js";
import { fail } from "../spirv/diagnostic.js";
import { Decoration, Op, StorageClass } from "../spirv/enums.js";
import { quoted } from "../spirv/strings.js";
import type { Boundary } from "./order.js";
import { Side } from "./side.js";
import { isLeaf, type Part } from "./varyings.js";

/** The interface between two consecutive stages. */
export interface Link {
  readonly producer: Side;
  readonly consumer: Side;
  /** The leaf of an output that feeds each leaf of an input. */
  readonly sources: ReadonlyMap<Part, Part>;
}

const RATES = [
  [Decoration.Patch, "per patch"],
  [Decoration.PerPrimitiveEXT, "per primitive"],
] as const;

/** Follows "Interface Matching" in Vulkan's chapter on shader interfaces, and refuses an input that has no match. */
export function linkOf(modules: readonly Ir[], [from, to]: Boundary): Link {
  const producer = new Side(modules[from.module], from, StorageClass.Output);
  const consumer = new Side(modules[to.module], to, StorageClass.Input);
  const outputs = new Map(unitsOf(producer).map((unit) => [placeOf(unit), unit]));
  const sources = new Map<Part, Part>();
  for (const input of unitsOf(consumer).sort((a, b) => a.location - b.location)) {
    const output = outputs.get(placeOf(input));
    if (!output || !matches(producer.ir, output, consumer.ir, input)) {
      const other =
        output ?? unitsOf(producer).find(({ leaves }) => leaves.some(({ location }) => location === input.location));
      const written = other
        ? `${describe(producer.ir, other)}${other === output ? "" : ` at ${placeOf(other)}`}`
        : "nothing there";
      fail(
        "stages/mismatch",
        `the stages do not match at ${placeOf(input)}: ${to.title} takes ${describe(consumer.ir, input)}, but ${from.title} gives ${written}`,
      );
    }
    for (const [index, leaf] of input.leaves.entries()) sources.set(leaf, output.leaves[index]);
  }
  return { producer, consumer, sources };
}

/** What is matched one to one: the variables, with structures and blocks taken apart into their members. */
function unitsOf({ ir, ports }: Side): Part[] {
  const within = (part: Part): Part[] => (ir.op(part.type) === Op.TypeStruct ? part.children.flatMap(within) : [part]);
  return ports.flatMap(({ root }) => within(root));
}

function placeOf({ location, component }: Part): string {
  return `location ${location}${component > 0 ? ` component ${component}` : ""}`;
}

function matches(producer: ReadonlyIr, output: Part, consumer: ReadonlyIr, input: Part): boolean {
  if (rateOf(output) !== rateOf(input)) return false;
  const isVector = isLeaf(input) && consumer.types.isVector(input.type) && producer.types.isVector(output.type);
  if (!isVector) return typeText(producer, output.type) === typeText(consumer, input.type);
  // With maintenance4, an output may be a longer vector.
  const [given, taken] = [producer.types.scalarOf(output.type), consumer.types.scalarOf(input.type)];
  return (
    typeText(producer, given) === typeText(consumer, taken) &&
    producer.types.lanes(output.type) >= consumer.types.lanes(input.type)
  );
}

function rateOf({ qualifiers }: Part): string {
  return RATES.find(([kind]) => qualifiers.has(kind))?.[1] ?? "";
}

function describe(ir: ReadonlyIr, part: Part): string {
  return [typeText(ir, part.type), part.name && quoted(part.name), rateOf(part)].filter(Boolean).join(" ");
}

/** Equal for equivalent types of two modules: `float32x3`, `float32x3x2` for two columns, `uint32[4]`. */
export function typeText(ir: ReadonlyIr, type: Inst): string {
  const { types } = ir;
  if (types.isBool(type)) return "bool";
  if (types.isScalar(type))
    return `${types.isFloat(type) ? "float" : types.isSigned(type) ? "int" : "uint"}${types.width(type)}`;
  if (ir.op(type) === Op.TypeStruct)
    return `{${ir
      .operands(type)
      .map((member) => typeText(ir, member))
      .join(", ")}}`;
  const [element, count] = [typeText(ir, types.partType(type, 0)), types.partCount(type) || ""];
  return ir.op(type) === Op.TypeArray ? `${element}[${count}]` : `${element}x${count}`;
}
