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

/** The numbers that a rule can match. A scalar or splat constant with one of these values has a head of its own. */
const NUMBERS = [0, -0, 1, -1, 2];
/** The head of any other constant. */
const CONSTANT_HEAD = 500;
const HEAD_BOUND = 512;

export function headOfNumber(value: number): Head {
  for (let i = 0; i < NUMBERS.length; i++) if (Object.is(NUMBERS[i], value)) return CONSTANT_HEAD + 1 + i;
  return CONSTANT_HEAD;
}

/** A rule with one order of operands. */
export interface Variant {
  readonly rule: Rule;
  readonly from: Application;
  /** How many inner instructions must die with the match for the rule to pay. */
  readonly price: number;
}

export function allRules(): Rule[] {
  return [...arithmeticRules(), ...bitRules(), ...floatRules(), ...comparisonRules(), ...logicRules()];
}

export function variantsOf(rule: Rule): Variant[] {
  const price = priceOf(rule);
  return (orders(rule.from) as Application[]).map((from) => ({ rule, from, price }));
}

/** The rules with one head. Operands whose heads none of them tells apart are of one kind. */
interface HeadRules {
  readonly all: readonly Rule[];
  /** The kind of each head: 0 for any other value, 1 for any other constant. */
  readonly kinds: Uint8Array;
  readonly kindCount: number;
  /** By the kinds of the first two operands, and whether they are the same value. */
  readonly selections: (readonly Variant[] | undefined)[];
}

let rules: ReadonlyMap<Head, Rule[]> | undefined;
const byHead = new Array<HeadRules | undefined>(HEAD_BOUND).fill(undefined);

/**
 * The variants that can match an instruction, going by its head and those of its first two operands, and by whether
 * those are the same value. Most instructions have none, and cost this one look-up.
 */
export function variantsFor(head: Head, first: Head, second: Head, areTwins: boolean): readonly Variant[] {
  const ofHead = byHead[head] ?? collectRules(head);
  const index = (ofHead.kinds[first] * ofHead.kindCount + ofHead.kinds[second]) * 2 + (areTwins ? 1 : 0);
  return ofHead.selections[index] ?? selectVariants(ofHead, index, first, second, areTwins);
}

function groupByHead(list: readonly Rule[]): Map<Head, Rule[]> {
  const groups = new Map<Head, Rule[]>();
  for (let i = 0; i < list.length; i++) {
    if (!groups.get(list[i].from.head)?.push(list[i])) groups.set(list[i].from.head, [list[i]]);
  }
  return groups;
}

function collectRules(head: Head): HeadRules {
  rules ??= groupByHead(allRules());
  const all = rules.get(head) ?? [];
  const kinds = new Uint8Array(HEAD_BOUND).fill(1, CONSTANT_HEAD);
  let kindCount = 2;
  const giveKind = (term: Term): void => {
    const named = typeof term === "number" ? headOfNumber(term) : isApplication(term) ? term.head : undefined;
    if (named !== undefined && kinds[named] < 2) kinds[named] = kindCount++;
  };
  for (const { from } of all) from.operands.slice(0, 2).forEach(giveKind);
  const selections = new Array<Variant[] | undefined>(2 * kindCount * kindCount).fill(undefined);
  byHead[head] = { all, kinds, kindCount, selections };
  return byHead[head];
}

function selectVariants(ofHead: HeadRules, index: number, first: Head, second: Head, areTwins: boolean): Variant[] {
  const fits = (a: Term, b: Term): boolean => admits(a, first) && admits(b, second) && (areTwins || a !== b);
  // Spelling out every order of a rule takes time, so the rules that fit in no order go first.
  const variants = ofHead.all
    .filter(({ from: { operands } }) => fits(operands[0], operands[1]) || fits(operands[1], operands[0]))
    .flatMap(variantsOf)
    .filter(({ from: { operands } }) => fits(operands[0], operands[1]));
  ofHead.selections[index] = variants;
  return variants;
}

function admits(term: Term | undefined, head: Head): boolean {
  if (term === undefined) return true;
  if (typeof term === "number") return head === headOfNumber(term);
  return isApplication(term) ? head === term.head : !term.isConstant || head >= CONSTANT_HEAD;
}

/** A rule that merges instructions, and adds inner ones, constants or operands, must remove more than it adds. */
function priceOf({ from, to }: Rule): number {
  if (!from.operands.some(isApplication) || !isApplication(to)) return 0;
  const inner = to.operands.filter(isApplication);
  const grows = inner.length > 0 || to.operands.length > from.operands.length;
  return grows ? inner.filter((term) => !isConstantTerm(term)).length + 1 : 0;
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
