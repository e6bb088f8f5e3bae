import { describeNumberType, numberTypeOf, parseNumber } from "../../format/number-text.js";
import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { fail } from "../../spirv/diagnostic.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { isSpecConstantOp } from "../../spirv/opcodes.js";
import { quoted } from "../../spirv/strings.js";
import { badArgument, modulePass } from "../pass.js";
import { parseWord } from "../resources/arguments.js";

const PAIRS = "ID:VALUE pairs, separated by spaces";

export const setSpecConstantDefaults = modulePass<ReadonlyMap<number, string>>(
  {
    name: "set-spec-const-default-value",
    summary:
      "Sets the defaults of specialization constants, by SpecId. Values are written as in assembly, or as true " +
      "or false. Ids that the module lacks are ignored.",
    changesMeaning: true,
    argument: { syntax: '"ID:VALUE ..."', required: true, example: "0:1", parse: parseValues },
  },
  (ir, { argument: values }) => {
    for (const inst of ir.children(Section.Globals)) {
      const id = isSpecConstantOp(ir.op(inst)) ? ir.decorations.value(inst, Decoration.SpecId) : undefined;
      const text = id === undefined ? undefined : values.get(id);
      if (text !== undefined) setDefault(ir, inst, `${id}`, text);
    }
  },
);

function parseValues(text = ""): Map<number, string> {
  const values = new Map<number, string>();
  for (const pair of text.match(/\S+/g) ?? []) {
    const [, digits, value] = /^([^:]+):(.+)$/.exec(pair) ?? badArgument(PAIRS);
    const id = parseWord(digits, PAIRS);
    if (values.has(id)) badArgument(`one value for the id ${id}`);
    values.set(id, value);
  }
  return values;
}

function setDefault(ir: Ir, constant: Inst, id: string, text: string): void {
  const refuse = (expected: string): never =>
    fail("pass/spec-constant-value", `specialization constant ${id} is ${expected}, which ${quoted(text)} is not`);
  const type = ir.typeOf(constant);
  if (ir.types.isBool(type)) {
    if (!["true", "false", "1", "0"].includes(text)) refuse("true or false");
    const op = text === "true" || text === "1" ? Op.SpecConstantTrue : Op.SpecConstantFalse;
    if (ir.op(constant) !== op) ir.rewrite(constant, op, []);
    return;
  }
  if (ir.op(constant) === Op.SpecConstantDataKHR) refuse("an array of data");
  const [width, variant] = ir.operands(type);
  const numberType = numberTypeOf(ir.op(type), width, variant) ?? refuse("of a type that has no literals");
  const words = parseNumber(text, numberType) ?? refuse(`a ${describeNumberType(numberType)}`);
  for (const [index, word] of words.entries()) ir.setLiteral(constant, index, word);
}
