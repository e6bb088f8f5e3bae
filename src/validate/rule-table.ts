import { Op, OperandKind } from "../spirv/enums.js";
import { type GrammarEntry, instructions, isEnumerant } from "../spirv/grammar.js";
import { MAX_INSTRUCTION_WORDS } from "../spirv/limits.js";
import { traitsOf } from "../spirv/opcodes.js";
import type { InstructionRule, RegisterRule } from "./context.js";
import { FAMILIES } from "./families.js";
import { isAlwaysAvailable } from "./features/availability.js";
import { type Form, formOf } from "./plain-forms.js";
import { type Referent, referentsOf } from "./structure/operand-roles.js";

/** All that the validator knows about an opcode, gathered once. */
export interface OpcodeRules {
  readonly traits: number;
  /** Undefined outside the grammar. */
  readonly entry: GrammarEntry | undefined;
  readonly isAlwaysAvailable: boolean;
  /** Its result, if it has a type, is a value whatever its operands are. */
  readonly isAlwaysValue: boolean;
  /** No operand word before this index is an enumerant. */
  readonly firstEnumerant: number;
  /** No operand word from this index on is an id. */
  readonly idBound: number;
  /** What each id operand refers to. The last entry stands for all later operands. */
  readonly referents: readonly Referent[] | undefined;
  /** Nothing but its ids can be wrong. */
  readonly hasNoRules: boolean;
  /** A form in which it needs no rules. */
  readonly form: Form;
  readonly rules: readonly InstructionRule[];
}

/** The opcodes of ordinary shaders come before this one. */
export const FIRST_RARE_OPCODE = Op.LifetimeStart;

type RulesByOpcode = Map<Op, InstructionRule[]>;
let commonRules: RulesByOpcode | undefined;
let rareRules: RulesByOpcode | undefined;
/** Opcodes below this number, which include all the common ones, are looked up in an array. */
const DENSE_OPCODES = 512;
const dense = new Array<OpcodeRules | undefined>(DENSE_OPCODES).fill(undefined);
const sparse = new Map<Op, OpcodeRules>();

export function rulesFor(op: Op): OpcodeRules {
  return (op < DENSE_OPCODES ? dense[op] : sparse.get(op)) ?? gather(op);
}

function gather(op: Op): OpcodeRules {
  const entry = instructions.get(op);
  const firstEnumerant = entry?.operands.findIndex(({ kind }) => isEnumerant(kind)) ?? -1;
  const rules = registeredRules(op).get(op) ?? [];
  const isAvailable = entry !== undefined && isAlwaysAvailable(entry);
  const gathered: OpcodeRules = {
    traits: traitsOf(op),
    entry,
    isAlwaysAvailable: isAvailable,
    isAlwaysValue: op !== Op.Function && op !== Op.ExtInst && op !== Op.ExtInstWithForwardRefsKHR,
    firstEnumerant: firstEnumerant < 0 ? MAX_INSTRUCTION_WORDS : firstEnumerant,
    idBound: idBoundOf(entry),
    referents: referentsOf(op),
    form: formOf(op),
    hasNoRules: isAvailable && firstEnumerant < 0 && rules.length === 0,
    rules,
  };
  if (op < DENSE_OPCODES) dense[op] = gathered;
  else sparse.set(op, gathered);
  return gathered;
}

/** It spares the words of names and source texts a look each. */
function idBoundOf(entry: GrammarEntry | undefined): number {
  const text = entry?.operands.findIndex(({ kind }) => kind === OperandKind.LiteralString) ?? -1;
  const endsInText = entry && text >= 0 && text === entry.operands.length - 1;
  return endsInText ? text : MAX_INSTRUCTION_WORDS;
}

function registeredRules(op: Op): RulesByOpcode {
  if (op < FIRST_RARE_OPCODE) {
    commonRules ??= registerAll(false);
    return commonRules;
  }
  rareRules ??= registerAll(true);
  return rareRules;
}

function registerAll(isRare: boolean): RulesByOpcode {
  const rules: RulesByOpcode = new Map();
  const register = (op: Op, rule: InstructionRule): void => {
    if (op >= FIRST_RARE_OPCODE === isRare && !rules.get(op)?.push(rule)) rules.set(op, [rule]);
  };
  const on: RegisterRule = (ops, rule) => {
    if (typeof ops === "number") register(ops, rule);
    else for (let i = 0; i < ops.length; i++) register(ops[i], rule);
  };
  for (const family of FAMILIES) {
    family.instructions?.(on);
    if (isRare) family.rareInstructions?.(on);
  }
  return rules;
}
