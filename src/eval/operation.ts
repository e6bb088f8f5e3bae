import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Decoration, FPRoundingMode, type Glsl, Op } from "../spirv/enums.js";
import { ExtSet } from "../spirv/grammar.js";
import { OpExtInst, OpSpecConstantOp, OpTypeMatrix } from "../spirv/operand-names.js";
import { compositeOperation } from "./composites.js";
import { conversionOperations, glslPackingOperations } from "./conversions.js";
import { floatOperations, glslFloatOperations } from "./floats.js";
import { glslIntegerOperations, integerOperations } from "./integers.js";
import { Accuracy, type Apply, type Definition, type Definitions, type Shape } from "./kernel.js";
import { glslGeometryOperations, matrixOperations } from "./linear-algebra.js";

/** An opcode fitted to types. It rounds to nearest even and keeps denormals, whatever the module's modes say. */
export interface Operation {
  readonly apply: Apply;
  readonly accuracy: Accuracy;
}

/** The operation of one instruction, with the operands whose values `apply` takes, in order. */
export interface BoundOperation extends Operation {
  readonly inputs: readonly Inst[];
}

let core: Definitions | undefined;
let glsl: Definitions | undefined;

function coreDefinition(op: Op): Definition | undefined {
  core ??= { ...integerOperations(), ...floatOperations(), ...conversionOperations(), ...matrixOperations() };
  return core[op];
}

function glslDefinition(instruction: Glsl): Definition | undefined {
  glsl ??= {
    ...glslIntegerOperations(),
    ...glslFloatOperations(),
    ...glslPackingOperations(),
    ...glslGeometryOperations(),
  };
  return glsl[instruction];
}

/** What a pure instruction or an OpSpecConstantOp computes; undefined for any other, and for unfamiliar types. */
export function operationOf(ir: ReadonlyIr, inst: Inst): BoundOperation | undefined {
  const type = ir.typeOf(inst);
  const op = ir.op(inst);
  if (!type || (op === Op.ExtInst && ir.syntax.extSetOf(inst) !== ExtSet.Glsl) || roundsUnusually(ir, inst))
    return undefined;
  const inputs: Inst[] = [];
  const literals: number[] = [];
  for (let i = op === Op.ExtInst ? 2 : op === Op.SpecConstantOp ? 1 : 0; i < ir.operandCount(inst); i++) {
    if (ir.isIdOperand(inst, i)) inputs.push(ir.operand(inst, i));
    else literals.push(ir.literal(inst, i));
  }
  const operandTypes = inputs.map((input) => ir.typeOf(input));
  const operation =
    op === Op.ExtInst
      ? glslOperation(ir, ir.literal(inst, OpExtInst.Instruction), type, operandTypes)
      : coreOperation(
          ir,
          op === Op.SpecConstantOp ? ir.literal(inst, OpSpecConstantOp.Opcode) : op,
          type,
          operandTypes,
          literals,
        );
  return operation && { apply: operation.apply, accuracy: operation.accuracy, inputs };
}

/** The operation of a core opcode at some types. `literals` are the indices of an extract, insert or shuffle. */
export function coreOperation(
  ir: ReadonlyIr,
  op: Op,
  type: Inst,
  operandTypes: readonly Inst[],
  literals: readonly number[] = [],
): Operation | undefined {
  const definition = coreDefinition(op);
  if (definition) return fitToTypes(ir, definition, type, operandTypes);
  const apply = compositeOperation(ir, op, type, operandTypes, literals);
  return apply && { apply, accuracy: Accuracy.Exact };
}

/** The operation of a GLSL.std.450 instruction. For Modf and Frexp, which store, ask for their Struct forms. */
export function glslOperation(
  ir: ReadonlyIr,
  instruction: Glsl,
  type: Inst,
  operandTypes: readonly Inst[],
): Operation | undefined {
  const definition = glslDefinition(instruction);
  return definition && fitToTypes(ir, definition, type, operandTypes);
}

function fitToTypes(
  ir: ReadonlyIr,
  definition: Definition,
  type: Inst,
  operandTypes: readonly Inst[],
): Operation | undefined {
  const result = shapeOf(ir, ir.op(type) === Op.TypeStruct ? ir.types.partType(type, 0) : type);
  const operands: Shape[] = [];
  for (const operandType of operandTypes) {
    const shape = shapeOf(ir, operandType);
    if (!shape) return undefined;
    operands.push(shape);
  }
  const apply = result && operands.length > 0 ? definition.build({ result, operands }) : undefined;
  return apply && { apply, accuracy: definition.accuracy };
}

/** Undefined unless the components are Booleans, integers of 8 to 64 bits, or IEEE floats of 16 to 64 bits. */
export function shapeOf(ir: ReadonlyIr, type: Inst): Shape | undefined {
  const { types } = ir;
  const column = ir.op(type) === Op.TypeMatrix ? ir.operand(type, OpTypeMatrix.ColumnType) : type;
  const scalar = types.scalarOf(column);
  const lanes = types.lanes(column);
  if (types.isBool(scalar)) return { kind: "bool", width: 1, lanes };
  const width = types.width(scalar);
  const isUsual = width === 32 || width === 16 || width === 64;
  if (types.isInt(scalar)) return isUsual || width === 8 ? { kind: "int", width, lanes } : undefined;
  return isUsual && ir.operandCount(scalar) === 1 ? { kind: "float", width, lanes } : undefined;
}

function roundsUnusually(ir: ReadonlyIr, inst: Inst): boolean {
  if (!ir.uses.firstWeak(inst)) return false;
  const mode = ir.decorations.value(inst, Decoration.FPRoundingMode);
  const toInteger = ir.op(inst) === Op.ConvertFToS || ir.op(inst) === Op.ConvertFToU;
  const isUsual = mode === undefined || mode === (toInteger ? FPRoundingMode.RTZ : FPRoundingMode.RTE);
  return !isUsual || ir.decorations.has(inst, Decoration.SaturatedConversion);
}
