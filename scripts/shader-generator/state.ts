import type { Random } from "../../src/spirv/random.js";
import { array, BOOL, FLOAT, INT, matrix, type Type, UINT, vector } from "./types.js";

export type Lines = string[];

/** Lavapipe silently leaves loops after 65,535 iterations in all. */
export const MAX_ITERATIONS = 4000;

export interface Variable {
  readonly name: string;
  readonly type: Type;
  readonly isWritable: boolean;
  /** A loop counter is at least 0, and less than this. */
  readonly limit?: number;
}

export class Routine {
  readonly parameters: { readonly qualifier: string; readonly variable: Variable }[] = [];
  /** Its statements, once every call is inlined. */
  size = 0;
  /** The most loop iterations in one call. */
  iterations = 0;

  constructor(
    readonly name: string,
    readonly result: Type | undefined,
    readonly isPure: boolean,
  ) {}

  get isMain(): boolean {
    return this.name === "main";
  }
}

export interface Scope {
  readonly variables: Variable[];
  /** Code to write again, so that passes find something redundant. */
  readonly expressions: { readonly type: Type; readonly code: string }[];
  readonly statements: Lines[];
}

/** The random choices, and what has been declared so far. */
export class State {
  readonly structs: Type[] = [];
  readonly routines: Routine[] = [];
  readonly uncalled = new Set<Routine>();
  readonly scopes: Scope[] = [{ variables: [], expressions: [], statements: [] }];
  routine = new Routine("main", undefined, false);
  /** The most times that the current statement runs in one call. */
  trips = 1;
  calls = 0;
  private names = 0;

  /** `size` is roughly how many statements main has. */
  constructor(
    private readonly random: Random,
    readonly size: number,
  ) {}

  below(limit: number): number {
    return this.random.below(limit);
  }

  between(low: number, high: number): number {
    return low + this.below(high - low + 1);
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)];
  }

  weighted<Result>(...options: (readonly [weight: number, make: () => Result])[]): Result {
    return this.pick(options.flatMap(([weight, make]) => new Array<() => Result>(weight).fill(make)))();
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return this.random.shuffled(items);
  }

  fresh(prefix: string): string {
    return `${prefix}${++this.names}`;
  }

  integerType(): Type {
    return this.pick([INT, UINT]);
  }

  anyType(depth = 2): Type {
    return this.weighted(
      [8, () => this.integerType()],
      [2, () => this.pick([BOOL, FLOAT])],
      [4, () => vector(this.pick(["int", "uint", "float"] as const), this.between(2, 4))],
      [depth === 2 ? 1 : 0, () => matrix(this.between(2, 3), this.between(2, 3))],
      [2 * depth, () => array(this.anyType(depth - 1), this.between(2, 2 * depth))],
      [this.structs.length > 0 ? depth : 0, () => this.pick(this.structs)],
    );
  }

  get scope(): Scope {
    return this.scopes[this.scopes.length - 1];
  }

  inScope<Result>(variables: readonly Variable[], write: () => Result): Result {
    this.scopes.push({ variables: [...variables], expressions: [], statements: [] });
    const result = write();
    this.scopes.pop();
    return result;
  }

  visible(firstScope = 0): Variable[] {
    return this.scopes.slice(firstScope).flatMap(({ variables }) => variables);
  }

  assignable(isLocal = false): Variable[] {
    return this.visible(isLocal || this.routine.isPure ? 1 : 0).filter(({ isWritable }) => isWritable);
  }

  declare(type: Type, value: string, isWritable = true, prefix = "v"): string {
    const name = this.fresh(prefix);
    this.scope.variables.push({ name, type, isWritable });
    return `${type.name} ${name} = ${value};`;
  }

  /** The routines that a call here can afford, in statements and in iterations. */
  affordable(): Routine[] {
    const room = MAX_ITERATIONS - this.routine.iterations;
    const limit = this.size * (this.routine.isMain ? 3 : 1) - this.routine.size;
    return this.routines.filter(({ iterations, size }) => iterations * this.trips <= room && size <= limit);
  }
}
