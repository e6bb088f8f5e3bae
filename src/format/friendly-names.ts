import { Decoration, FPEncoding, Op, OperandKind } from "../spirv/enums.js";
import { enumerantName } from "../spirv/grammar.js";
import { decodeString } from "../spirv/strings.js";
import type { InstructionWords, TextContext } from "./instruction-text.js";
import { numberText } from "./number-text.js";

/** Nested types build their names from one another's, so without a limit the text would grow quadratically. */
const MAX_NAME_LENGTH = 256;
const INTEGER_NAMES: Readonly<Record<number, string>> = { 8: "char", 16: "short", 32: "int", 64: "long" };
const FLOAT_NAMES: Readonly<Record<number, string>> = { 16: "half", 32: "float", 64: "double" };
const ENCODING_NAMES: Readonly<Record<number, string>> = {
  [FPEncoding.BFloat16KHR]: "bfloat16",
  [FPEncoding.Float8E4M3EXT]: "fp8e4m3",
  [FPEncoding.Float8E5M2EXT]: "fp8e5m2",
  [FPEncoding.Float6E2M3EXT]: "fp6e2m3",
  [FPEncoding.Float6E3M2EXT]: "fp6e3m2",
  [FPEncoding.Float4E2M1EXT]: "fp4e2m1",
  [FPEncoding.Float8UnsignedE8M0EXT]: "fp8e8m0",
  [FPEncoding.MXInt8EXT]: "mxint8",
};
const LAST_GLSL_BUILT_IN = 29;

/** The names that spirv-dis gives to ids: from OpName, built-in decorations, types and constants. The first wins. */
export class FriendlyNames {
  private readonly names = new Map<number, string>();
  /** Every name in use, and the next suffix to try for it. */
  private readonly suffixes = new Map<string, number>();

  constructor(
    private readonly context: Pick<TextContext, "numberType">,
    private readonly numberOf: (id: number) => number,
  ) {}

  nameOf(id: number): string {
    return this.names.get(id) ?? String(this.numberOf(id));
  }

  /** Takes the module's instructions in order. */
  add(instruction: InstructionWords): void {
    const { op, result, operands } = instruction;
    if (op === Op.Name && operands.length > 1) this.suggest(operands[0], decodeString(operands, 1, operands.length));
    else if (op === Op.Decorate && operands[1] === Decoration.BuiltIn)
      this.suggest(operands[0], builtInName(operands[2]));
    else if (result !== 0 && !this.names.has(result)) this.suggest(result, this.describe(instruction));
  }

  suggest(id: number, wanted: string | undefined): void {
    if (wanted === undefined || wanted.length > MAX_NAME_LENGTH || this.names.has(id)) return;
    // A name of digits alone would read as another id.
    const base = wanted.replace(/\W/gu, (char) => "_".repeat(utf8Length(char))).replace(/^\d*$/, "_$&");
    let name = base;
    let suffix = this.suffixes.get(base) ?? 0;
    while (this.suffixes.has(name)) name = `${base}_${suffix++}`;
    this.suffixes.set(name, 0).set(base, suffix);
    this.names.set(id, name);
  }

  private describe({ op, type, result, operands }: InstructionWords): string | undefined {
    const first = operands[0];
    const second: number | undefined = operands[1];
    switch (op) {
      case Op.TypeVoid:
        return "void";
      case Op.TypeBool:
        return "bool";
      case Op.TypeInt:
        return first in INTEGER_NAMES ? `${second ? "" : "u"}${INTEGER_NAMES[first]}` : `${second ? "i" : "u"}${first}`;
      case Op.TypeFloat:
        return (second === undefined ? FLOAT_NAMES[first] : ENCODING_NAMES[second]) ?? `fp${first}`;
      case Op.TypeVector:
        return `v${second}${this.nameOf(first)}`;
      case Op.TypeMatrix:
        return `mat${second}${this.nameOf(first)}`;
      case Op.TypeArray:
        return `_arr_${this.nameOf(first)}_${this.nameOf(second)}`;
      case Op.TypeRuntimeArray:
        return `_runtimearr_${this.nameOf(first)}`;
      case Op.TypeStruct:
        return `_struct_${this.numberOf(result)}`;
      case Op.TypePointer:
        return `_ptr_${enumerantName(OperandKind.StorageClass, first)}_${this.nameOf(second)}`;
      case Op.TypeUntypedPointerKHR:
        return `_ptr_${enumerantName(OperandKind.StorageClass, first)}`;
      case Op.TypePipe:
        return `Pipe${enumerantName(OperandKind.AccessQualifier, first)}`;
      case Op.TypeOpaque:
        return `Opaque_${decodeString(operands, 0, operands.length)}`;
      case Op.TypeEvent:
        return "Event";
      case Op.TypeDeviceEvent:
        return "DeviceEvent";
      case Op.TypeReserveId:
        return "ReserveId";
      case Op.TypeQueue:
        return "Queue";
      case Op.TypePipeStorage:
        return "PipeStorage";
      case Op.TypeNamedBarrier:
        return "NamedBarrier";
      case Op.ConstantTrue:
        return "true";
      case Op.ConstantFalse:
        return "false";
      case Op.Constant: {
        const scalar = this.context.numberType(type);
        const value = scalar && numberText(operands, 0, operands.length, scalar);
        return value && `${this.nameOf(type)}_${value.replaceAll("-", "n")}`;
      }
      default:
        return undefined;
    }
  }
}

function utf8Length(char: string): number {
  return char.length > 1 ? 4 : char < "\u0080" ? 1 : char < "\u0800" ? 2 : 3;
}

/** Built-ins go by their GLSL names, and those of kernels and subgroups by their own. */
function builtInName(builtIn: number): string | undefined {
  const name = enumerantName(OperandKind.BuiltIn, builtIn);
  if (builtIn <= LAST_GLSL_BUILT_IN || /^(VertexIndex|InstanceIndex|BaseInstance)$/.test(name)) {
    return `gl_${name.replace(/Id$/, "ID").replace("Workgroup", "WorkGroup")}`;
  }
  if (/^Subgroup..Mask/.test(name)) return `${name.slice(0, 14)}KHR`;
  return builtIn < 42 ? name : undefined;
}
