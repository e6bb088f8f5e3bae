import { constantOf, type Value } from "../../eval/value.js";
import { addPhi } from "../../ir/builder.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { carryPrecision } from "../../legality/forms.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { type Editor, isOnlyUsedBy, type Outcome } from "./editor.js";
import { type Folder, isLiteralConstant } from "./folder.js";

/** A phi with more ways in could need more words for new constants than folding saves. */
const MAX_PHI_OPERANDS = 8;

/**
 * Folds a scalar operation into `choice`, a select or phi among constants, when its other operands are constants:
 * `(p ? 1 : 0) > 0` becomes `p ? true : false`.
 */
export function foldIntoChoice(ir: Ir, editor: Editor, folder: Folder, inst: Inst, choice: Inst): Outcome {
  const isPhi = ir.op(choice) === Op.Phi;
  const type = ir.typeOf(inst);
  const [first, step] = isPhi ? [0, 2] : [1, 1];
  if (ir.operandCount(choice) > MAX_PHI_OPERANDS) return NONE;
  for (let i = first; i < ir.operandCount(choice); i += step)
    if (!isLiteralConstant(ir.op(ir.operand(choice, i)))) return NONE;
  if (!ir.types.isScalar(type) || !ir.types.isScalar(ir.typeOf(choice))) return NONE;
  if (isPhi && ir.decorations.has(inst, Decoration.NonUniform)) return NONE;
  if (!isOnlyUsedBy(ir, choice, inst) && (isPhi || !ir.types.isBool(type))) return NONE;
  const operation = folder.operationOf(inst);
  if (!operation) return NONE;

  const operands = ir.operands(choice);
  const results: Value[] = [];
  for (let i = first; i < operands.length; i += step) {
    const values = operation.inputs.map((input) => folder.knownValue(input === choice ? operands[i] : input));
    results[i] = values.includes(undefined) ? undefined : folder.apply(inst, operation, values);
    if (results[i] === undefined) return NONE;
  }
  for (let i = first; i < operands.length; i += step) operands[i] = constantOf(ir, type, results[i]);
  if (!isPhi) return editor.rewrite(inst, Op.Select, operands);
  const phi = addPhi(ir, ir.blockOf(choice), type, operands);
  carryPrecision(ir, phi, [inst]);
  return phi;
}
