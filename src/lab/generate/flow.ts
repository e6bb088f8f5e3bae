import { addPhi } from "../../ir/builder.js";
import { type Inst, NONE } from "../../ir/handles.js";
import { LoopControl, Op } from "../../spirv/enums.js";
import type { Body, Join } from "./body.js";
import type { Program } from "./program.js";

const MAX_DEPTH = 5;
const MAX_TRIPS = 4;
/** Loops and calls are added only while a function's bound on executed statements stays below this. */
const MAX_COST = 1500;

/** Where a statement stands, and so how it may leave (§2.11.3). */
interface Scope {
  /** The merge blocks and the continue target that a branch from here may go to. */
  readonly exits: readonly Join[];
  /** Those of `exits` that stay legal inside a nested selection, and those inside a nested switch. */
  readonly breaks: readonly Join[];
  readonly loopExits: readonly Join[];
  /** False inside a continue construct, which only its back-edge block may leave. */
  readonly mayReturn: boolean;
  readonly depth: number;
  /** How often a statement here can run in one call. */
  readonly trips: number;
}

/** Where a loop tests its counter. */
type LoopForm = "header" | "body" | "back-edge" | "single-block";
const LOOP_FORMS: readonly LoopForm[] = ["header", "header", "body", "back-edge", "single-block"];

/** Fills a function with about `size` statements of terminating control flow. Returns a bound on those executed. */
export function writeControlFlow(body: Body, size: number): number {
  const flow = new Flow(body, size);
  const scope: Scope = { exits: [], breaks: [], loopExits: [], mayReturn: true, depth: 0, trips: 1 };
  while (flow.budget > 0 && body.block) flow.statement(scope);
  if (body.block) body.leave();
  return flow.cost;
}

class Flow {
  cost = 0;
  private readonly program: Program;

  constructor(
    private readonly body: Body,
    public budget: number,
  ) {
    this.program = body.program;
  }

  statement(scope: Scope): void {
    const { body, program } = this;
    this.budget--;
    this.cost += scope.trips;
    const nests = Number(this.budget > 0 && scope.depth < MAX_DEPTH);
    const room = MAX_COST - this.cost;
    const callees = program.callees.filter((callee) => callee.cost * scope.trips < room);
    program.choose([
      [8, () => body.compute()],
      [1, () => this.splitBlock()],
      [callees.length > 0 ? 2 : 0, () => this.call(scope, program.random.pick(callees))],
      [scope.exits.length > 0 ? 2 : 0, () => this.conditionalExit(scope)],
      [nests * 4, () => this.selection(scope)],
      [nests * 2, () => this.switch(scope)],
      [scope.trips * MAX_TRIPS * 8 < room ? nests * 4 : 0, () => this.loop(scope)],
    ]);
  }

  private statements(scope: Scope): void {
    for (let left = this.program.random.below(4); left > 0 && this.body.block; left--) this.statement(scope);
  }

  /** Statements that end by going to `next`, or now and then by leaving some other way. */
  private region(scope: Scope, start: Join, next: Join): void {
    const { body } = this;
    const { random } = this.program;
    body.enter(start);
    this.statements(scope);
    if (!body.block) return;
    if (scope.exits.length > 0 && random.chance(0.2)) body.branch(random.pick(scope.exits));
    else if (scope.mayReturn && random.chance(0.08)) body.leave();
    else body.branch(next);
  }

  /** Goes on after a construct. A merge block that nothing reaches may hold code all the same. */
  private resume(scope: Scope, merge: Join): void {
    const { body } = this;
    body.enter(merge);
    if (merge.edges.length > 0 || !scope.mayReturn || this.program.random.chance(0.5)) return;
    body.at.emit(Op.Unreachable, NONE, []);
    body.block = NONE;
  }

  private splitBlock(): void {
    const next = this.body.join();
    this.body.branch(next);
    this.body.enter(next);
  }

  private call(scope: Scope, callee: Program["callees"][number]): void {
    this.cost += callee.cost * scope.trips;
    this.body.call(callee.fn);
  }

  /** A two-way branch with no merge instruction of its own. */
  private conditionalExit(scope: Scope): void {
    const { body } = this;
    const next = body.join();
    this.branchEitherWay(body.seldom(4), this.program.random.pick(scope.exits), next);
    body.enter(next);
  }

  private branchEitherWay(condition: Inst, whenTrue: Join, whenFalse: Join, declareMerge?: () => void): void {
    const { body, program } = this;
    const inverted = program.random.chance(0.3) ? body.at.emit(Op.LogicalNot, program.bool, [condition]) : NONE;
    declareMerge?.();
    if (inverted) body.branchIf(inverted, whenFalse, whenTrue);
    else body.branchIf(condition, whenTrue, whenFalse);
  }

  private selection(scope: Scope): void {
    const { body } = this;
    const { random } = this.program;
    const merge = body.join();
    const inner: Scope = { ...scope, exits: [merge, ...scope.breaks], depth: scope.depth + 1 };
    const first = body.join();
    const second = this.program.choose([
      [10, () => body.join()],
      [8, () => merge],
      [2, () => random.pick(inner.exits)],
      [1, () => first],
    ]);
    this.branchEitherWay(body.condition(), first, second, () => body.at.selectionMerge(merge.block));
    for (const arm of new Set([first, second])) if (!inner.exits.includes(arm)) this.region(inner, arm, merge);
    this.resume(scope, merge);
  }

  private switch(scope: Scope): void {
    const { body } = this;
    const { random } = this.program;
    const merge = body.join();
    const breaks = [merge, ...scope.loopExits];
    const inner: Scope = { ...scope, exits: breaks, breaks, depth: scope.depth + 1 };
    const cases = Array.from({ length: 1 + random.below(4) }, () => body.join());
    const fallback = random.chance(0.7) ? random.pick(cases) : merge;
    const literals = random.shuffled([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    const selector = random.chance(0.1) ? this.program.anyConstant() : body.below(literals.length);
    const operands: number[] = [selector, body.edgeTo(fallback)];
    for (const target of random.chance(0.2) ? [...cases, merge] : cases) {
      const labels = target === fallback && random.chance(0.7) ? 0 : 1 + random.below(2);
      for (const literal of literals.splice(0, labels)) operands.push(literal, body.edgeTo(target));
    }
    body.at.selectionMerge(merge.block);
    body.at.emit(Op.Switch, NONE, operands);
    cases.forEach((start, index) => {
      this.region(inner, start, index + 1 < cases.length && random.chance(0.35) ? cases[index + 1] : merge);
    });
    this.resume(scope, merge);
  }

  private loop(scope: Scope): void {
    const { body, program } = this;
    const { ir, random } = program;
    const form = random.pick(LOOP_FORMS);
    const counter = new Counter(body);
    const [header, merge, start] = [body.join(), body.join(), body.join()];
    const continues = form === "single-block" ? header : body.join();
    body.branch(header);
    body.enter(header, true);
    const phis = [...body.values];
    counter.begin(header);
    for (let left = random.below(3); left > 0; left--) body.compute();

    const control = random.pick([LoopControl.None, LoopControl.Unroll, LoopControl.Unroll, LoopControl.DontUnroll]);
    const declareMerge = (): void => void body.at.emit(Op.LoopMerge, NONE, [merge.block, continues.block, control]);
    const exits = [merge, continues];
    const nested = { depth: scope.depth + 1, trips: scope.trips * (MAX_TRIPS + 1) };
    const inLoop: Scope = { ...nested, exits, breaks: exits, loopExits: exits, mayReturn: scope.mayReturn };
    const inContinue: Scope = { ...nested, exits: [], breaks: [], loopExits: [], mayReturn: false };

    if (form === "header") this.branchEitherWay(counter.test(), start, merge, declareMerge);
    else if (form !== "single-block") {
      const test = form === "body" ? body.join() : start;
      declareMerge();
      body.branch(test);
      if (form === "body") {
        body.enter(test);
        this.branchEitherWay(counter.test(), start, merge);
      }
    }
    if (continues !== header) {
      this.region(inLoop, start, continues);
      body.enter(continues);
      this.statements(inContinue);
    }

    const mustTest = form !== "header" && form !== "body";
    const goesOn = mustTest ? counter.test() : random.chance(0.15) ? body.condition() : NONE;
    counter.end();
    for (const [index, phi] of phis.entries()) ir.addIncoming(phi, body.values[index], body.block);
    if (goesOn) this.branchEitherWay(goesOn, header, merge, form === "single-block" ? declareMerge : undefined);
    else body.branch(header);
    this.resume(scope, merge);
    if (body.block) body.absorb(counter.visible);
  }
}

/** The induction variable of a loop, which ends it within `MAX_TRIPS` rounds. */
class Counter {
  /** A value of the counter that dominates the whole loop. */
  visible: Inst = NONE;
  private readonly countsDown: boolean;
  private readonly limit: Inst;
  private phi: Inst = NONE;
  private next: Inst = NONE;

  constructor(private readonly body: Body) {
    const { random } = body.program;
    this.countsDown = random.chance(0.3);
    this.limit = random.chance(0.65) ? body.program.constant(random.below(MAX_TRIPS + 1)) : body.below(MAX_TRIPS + 1);
  }

  begin(header: Join): void {
    const { body } = this;
    const { ir, uint, random } = body.program;
    const first = this.countsDown ? this.limit : body.program.constant(random.below(2));
    this.phi = addPhi(ir, header.block, uint, [first, header.edges[0].from]);
    if (random.chance(0.4)) this.step();
    this.visible = this.next && random.chance(0.6) ? this.next : this.phi;
    if (random.chance(0.6)) body.absorb(this.visible);
  }

  /** Whether to go round again. */
  test(): Inst {
    const { body } = this;
    const { random } = body.program;
    const value = this.next && random.chance(0.5) ? this.next : this.phi;
    if (this.countsDown) return body.compare(Op.SGreaterThan, value, body.program.constant(0));
    if (random.chance(0.25)) return body.compare(Op.UGreaterThan, this.limit, value);
    return body.compare(random.pick([Op.ULessThan, Op.SLessThan, Op.ULessThanEqual]), value, this.limit);
  }

  /** To be called in the back-edge block. */
  end(): void {
    if (!this.next) this.step();
    this.body.ir.addIncoming(this.phi, this.next, this.body.block);
  }

  private step(): void {
    const { body } = this;
    const amount = body.program.constant(body.program.random.chance(0.8) ? 1 : 2);
    this.next = body.binary(this.countsDown ? Op.ISub : Op.IAdd, this.phi, amount);
  }
}
