import { Glsl } from "../../../spirv/enums.js";
import { commutes } from "../../../spirv/opcodes.js";
import { floatRules } from "./float.js";
import { arithmeticRules, bitRules } from "./integer.js";
import { comparisonRules, logicRules } from "./logic.js";
import {
  type Application,
  GLSL_HEAD,
  type Head,
  isApplication,
  isConstantTerm,
  type Rule,
  type Term,
} from "./terms.js";

/** Stand-ins for a head, in what a variant asks of an operand. */
export const ANY_HEAD = -1;
export const CONSTANT_HEAD = -2;

/** A rule with one order of operands, and what can be checked about it at a glance. */
export interface Variant {
  readonly rule: Rule;
  readonly from: Application;
  readonly firstHead: Head;
  readonly secondHead: Head;
  /** The first two operands are the same variable. */
  readonly needsTwins: boolean;
  /** How many inner instructions must die with the match for the rule to pay. */
  readonly price: number;
}

export function allRules(): Rule[] {
  return [...arithmeticRules(), ...bitRules(), ...floatRules(), ...comparisonRules(), ...logicRules()];
}

/** The rules with one outermost operation. Their variants are worked out on first use, which keeps start-up short. */
interface RuleGroup {
  readonly rules: Rule[];
  variants: readonly Variant[] | undefined;
}

let byCoreOp: (RuleGroup | undefined)[] | undefined;
const byGlslOp: (RuleGroup | undefined)[] = [];

/** The variants whose outermost operation is `head`, in the order of the rules. */
export function variantsFor(head: Head): readonly Variant[] | undefined {
  byCoreOp ??= indexRules();
  const group = head < GLSL_HEAD ? byCoreOp[head] : byGlslOp[head - GLSL_HEAD];
  if (group) group.variants ??= group.rules.flatMap(variantsOf);
  return group?.variants;
}

function indexRules(): (RuleGroup | undefined)[] {
  const core: (RuleGroup | undefined)[] = [];
  for (const rule of allRules()) {
    const { head } = rule.from;
    const table = head < GLSL_HEAD ? core : byGlslOp;
    const index = head < GLSL_HEAD ? head : head - GLSL_HEAD;
    table[index] ??= { rules: [], variants: undefined };
    table[index].rules.push(rule);
  }
  return core;
}

function variantsOf(rule: Rule): Variant[] {
  const price = priceOf(rule);
  return (orders(rule.from) as Application[]).map((from) => {
    const [first, second] = from.operands;
    return { rule, from, firstHead: headOf(first), secondHead: headOf(second), needsTwins: first === second, price };
  });
}

function headOf(term: Term | undefined): Head {
  if (term === undefined) return ANY_HEAD;
  return isApplication(term) ? term.head : isConstantTerm(term) ? CONSTANT_HEAD : ANY_HEAD;
}

/** A rule that adds inner instructions or new constants must remove more instructions than it adds. */
function priceOf({ to }: Rule): number {
  const inner = isApplication(to) ? to.operands.filter(isApplication) : [];
  return inner.length === 0 ? 0 : inner.filter((term) => !isConstantTerm(term)).length + 1;
}

/** Every way to write a term by swapping the operands of commutative operations. */
function orders(term: Term): Term[] {
  if (!isApplication(term)) return [term];
  let lists: Term[][] = [[]];
  for (const operand of term.operands) {
    const choices = orders(operand);
    lists = lists.flatMap((list) => choices.map((choice) => [...list, choice]));
  }
  const swaps = canSwap(term.head) && term.operands[0] !== term.operands[1];
  const swapped = swaps ? lists.map(([first, second, ...rest]) => [second, first, ...rest]) : [];
  return [...lists, ...swapped].map((operands) => ({ head: term.head, operands }));
}

/** Whether the first two operands can be swapped. */
function canSwap(head: Head): boolean {
  if (head < GLSL_HEAD) return commutes(head);
  return head === GLSL_HEAD + Glsl.Fma || (head >= GLSL_HEAD + Glsl.FMin && head <= GLSL_HEAD + Glsl.SMax);
}
