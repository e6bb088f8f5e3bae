import { dominatorsOf } from "../../analysis/dominators.js";
import { loopsOf } from "../../analysis/loops.js";
import type { BoundOperation } from "../../eval/operation.js";
import type { Value } from "../../eval/value.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpBranchConditional } from "../../spirv/operand-names.js";
import { predecessorsOf } from "../rewrite/blocks.js";
import { soleIncoming } from "../rewrite/values.js";
import type { Folder } from "../values/folder.js";
import type { LoopShape } from "./loop-shape.js";

/** A condition that depends on more instructions than this is not followed. */
const MAX_STEPS = 64;

/** One iteration's values, computed on demand. */
type Formula = (phis: readonly Value[], memo: Value[]) => Value;

/** Runs, iteration by iteration, the part of a loop that one value depends on, if that starts from constants alone. */
export class Simulation {
  /** The header phis that take part. */
  readonly phis: Inst[] = [];
  /** Their values in the present iteration. */
  state: Value[] = [];
  private readonly formulas = new Map<Inst, Formula | undefined>();
  private readonly updates: Formula[] = [];
  private memo: Value[] = [];
  private result: Formula = () => undefined;

  private constructor(
    private readonly shape: LoopShape,
    private readonly folder: Folder,
  ) {}

  static of(shape: LoopShape, folder: Folder, value: Inst): Simulation | undefined {
    const simulation = new Simulation(shape, folder);
    const result = simulation.formulaOf(value);
    if (!result) return undefined;
    simulation.result = result;
    for (const phi of simulation.phis) {
      const initial = simulation.formulaOf(shape.initialValue(phi));
      const update = simulation.formulaOf(shape.ir.flow.incoming(phi, shape.latch));
      if (!initial || !update) return undefined;
      simulation.state.push(initial([], []));
      simulation.updates.push(update);
    }
    return simulation;
  }

  /** The value in the present iteration; undefined if it cannot be told. */
  value(): Value {
    return this.result(this.state, this.memo);
  }

  advance(): void {
    this.state = this.updates.map((update) => update(this.state, this.memo));
    this.memo = [];
  }

  private formulaOf(inst: Inst): Formula | undefined {
    if (!inst || this.formulas.has(inst) || this.formulas.size >= MAX_STEPS) return this.formulas.get(inst);
    const slot = this.formulas.size;
    this.formulas.set(inst, undefined);
    this.formulas.set(inst, this.compile(inst, slot));
    return this.formulas.get(inst);
  }

  private compile(inst: Inst, slot: number): Formula | undefined {
    const { ir, header } = this.shape;
    if (!ir.blockOf(inst)) {
      const constant = this.folder.knownValue(inst);
      return constant === undefined ? undefined : () => constant;
    }
    if (ir.op(inst) === Op.Phi) {
      if (ir.blockOf(inst) !== header) return this.formulaOf(soleIncoming(ir, inst));
      const index = this.phis.push(inst) - 1;
      return (phis) => phis[index];
    }
    const operation = this.folder.operationOf(inst);
    return operation && this.compileOperation(inst, operation, slot);
  }

  private compileOperation(inst: Inst, operation: BoundOperation, slot: number): Formula | undefined {
    const inputs: Formula[] = [];
    for (const input of operation.inputs) {
      const formula = this.formulaOf(input);
      if (!formula) return undefined;
      inputs.push(formula);
    }
    return (phis, memo) => {
      if (slot in memo) return memo[slot];
      const values = inputs.map((input) => input(phis, memo));
      memo[slot] = values.includes(undefined) ? undefined : this.folder.apply(inst, operation, values);
      return memo[slot];
    };
  }
}

/** A test that every iteration makes, and that ends the loop after a known number of them. */
export interface TripCount {
  /** The OpBranchConditional. */
  readonly test: Inst;
  /** The value of its condition that ends the loop. */
  readonly exitsOn: boolean;
  /** How often the back edge is taken, unless the loop is left in another way first. */
  readonly repeats: number;
  /** Some header phis, and their values in each iteration. */
  readonly phis: readonly Inst[];
  readonly states: readonly (readonly Value[])[];
}

/** The counted test that ends a loop soonest, within `limit` repeats. */
export function tripCountOf(shape: LoopShape, folder: Folder, limit: number): TripCount | undefined {
  const { ir } = shape;
  const dominators = dominatorsOf(ir, shape.fn);
  const loops = loopsOf(ir, shape.fn);
  const goesOn = blocksThatRepeat(shape);
  let best: TripCount | undefined;
  for (let block = shape.latch; shape.has(block); block = dominators.parent(block)) {
    const test = ir.terminator(block);
    if (ir.op(test) !== Op.BranchConditional || loops.of(block) !== shape.loop) continue;
    const exitsOn = !goesOn.has(ir.blockOperand(test, OpBranchConditional.TrueLabel));
    if (!exitsOn && goesOn.has(ir.blockOperand(test, OpBranchConditional.FalseLabel))) continue;
    best = count(shape, folder, test, exitsOn, best?.repeats ?? limit) ?? best;
  }
  return best;
}

function count(shape: LoopShape, folder: Folder, test: Inst, exitsOn: boolean, limit: number): TripCount | undefined {
  const simulation = Simulation.of(shape, folder, shape.ir.operand(test, OpBranchConditional.Condition));
  const states: Value[][] = [];
  while (simulation && states.length <= limit && simulation.value() !== undefined) {
    states.push(simulation.state);
    if (Boolean(simulation.value()) === exitsOn) {
      return { test, exitsOn, repeats: states.length - 1, phis: simulation.phis, states };
    }
    if (simulation.phis.length === 0) break;
    simulation.advance();
  }
  return undefined;
}

/** The blocks from which the back edge can be reached, and the header. */
function blocksThatRepeat(shape: LoopShape): Set<Block> {
  const blocks = new Set([shape.header, shape.latch]);
  for (const block of blocks) {
    if (block !== shape.header) for (const from of predecessorsOf(shape.ir, block)) blocks.add(from);
  }
  return blocks;
}

/** Whether a loop is left only by its counted test, which lies in no inner construct. */
export function isOnlyExit(shape: LoopShape, { test }: TripCount): boolean {
  const { ir } = shape;
  const [exit, ...others] = shape.exits();
  if (others.length > 0 || exit !== ir.blockOf(test) || ir.op(ir.mergeInst(exit)) === Op.SelectionMerge) return false;
  let block = shape.header;
  while (block && block !== exit && block !== shape.latch) {
    const onward = ir.flow.targets(block);
    block = (block !== shape.header && ir.flow.mergeBlock(block)) || (onward.length === 1 ? onward[0] : NONE);
  }
  return block === exit;
}

/** Gives a conditional branch a known condition; and makes it unconditional, where no construct hangs on it. */
export function decideBranch(ir: Ir, branch: Inst, condition: boolean): void {
  if (ir.op(ir.prev(branch)) === Op.SelectionMerge)
    ir.setOperand(branch, OpBranchConditional.Condition, ir.constants.bool(condition));
  else ir.rewrite(branch, Op.Branch, [ir.operand(branch, condition ? 1 : 2)]);
}
