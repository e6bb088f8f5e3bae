import type { Glsl, Op } from "../../../spirv/enums.js";
import { Liberty } from "../liberties.js";

/**
 * One side of a rule. A number is a scalar or splat constant of whichever type its place calls for: a Boolean is 0 or
 * 1, and -1 is an integer of all ones.
 */
export type Term = number | Variable | Application;

export interface Variable {
  readonly slot: number;
  /** It matches only constants whose value is known. */
  readonly isConstant: boolean;
}

export interface Application {
  readonly head: Head;
  readonly operands: readonly Term[];
}

/** A core opcode below `GLSL_HEAD`, or a GLSL.std.450 instruction plus that. */
export type Head = number;
export const GLSL_HEAD = 256;

/** Any values. */
export const x: Variable = { slot: 0, isConstant: false };
export const y: Variable = { slot: 1, isConstant: false };
export const z: Variable = { slot: 2, isConstant: false };
/** Any Boolean that decides a selection. */
export const p: Variable = { slot: 3, isConstant: false };
/** Any constants. */
export const c: Variable = { slot: 4, isConstant: true };
export const d: Variable = { slot: 5, isConstant: true };
export const SLOT_COUNT = 6;

/** What a rule's condition can ask about a match. */
export interface Match {
  /** The bits in each component of the result. */
  readonly width: number;
  /** The unsigned value of an integer scalar or splat. */
  integer(constant: Variable): bigint | undefined;
  hasResultType(variable: Variable): boolean;
  haveSameType(a: Variable, b: Variable): boolean;
  /** Whether an operation on constants gives the value of one of them. */
  evaluatesTo(term: Application, constant: Variable): boolean;
}

export interface Rule {
  readonly name: string;
  /** Commutative operations match in either order. */
  readonly from: Application;
  /** Operations on constants alone are evaluated. An inner operation has the type of its first variable. */
  readonly to: Term;
  /** What every float instruction in `from` must grant. */
  readonly needs: Liberty;
  readonly when: ((match: Match) => boolean) | undefined;
}

export function rule(name: string, from: Application, to: Term, needs = Liberty.None, when?: Rule["when"]): Rule {
  return { name, from, to, needs, when };
}

export function ruleIf(name: string, from: Application, to: Term, when: Rule["when"]): Rule {
  return rule(name, from, to, Liberty.None, when);
}

export type Constructor = (...operands: Term[]) => Application;

export function core(op: Op): Constructor {
  return (...operands) => ({ head: op, operands });
}

export function glsl(instruction: Glsl): Constructor {
  return (...operands) => ({ head: GLSL_HEAD + instruction, operands });
}

export function isApplication(term: Term): term is Application {
  return typeof term === "object" && (term as Application).head !== undefined;
}

/** Whether a term can be evaluated as soon as it is matched. */
export function isConstantTerm(term: Term): boolean {
  if (typeof term === "number") return true;
  return isApplication(term) ? term.operands.every(isConstantTerm) : term.isConstant;
}
