import { addLocalVariable, addPhi, Builder } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { ARRAY_LENGTH, BUFFER_WORDS, INPUT_WORDS, type Program } from "./program.js";

/** How many integers are live at every point. They are followed by one Boolean and one pair. */
const INTEGERS = 3;
const FLAG = INTEGERS;
const PAIR = INTEGERS + 1;

const ARITHMETIC = [Op.IAdd, Op.IAdd, Op.ISub, Op.IMul, Op.BitwiseXor, Op.BitwiseXor, Op.BitwiseAnd, Op.BitwiseOr];
const BY_CONSTANT = [Op.UDiv, Op.UMod, Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic];
const COMPARISONS = [Op.IEqual, Op.INotEqual, Op.ULessThan, Op.UGreaterThanEqual, Op.SLessThan, Op.SGreaterThan];

/** A block that is yet to be written, and the edges that lead to it so far. */
export interface Join {
  readonly block: Block;
  readonly edges: { readonly from: Block; readonly values: readonly Inst[]; readonly isLive: boolean }[];
}

/** The function being generated: its current block, the SSA values that are live there, and straight-line code. */
export class Body {
  readonly ir: Ir;
  /** NONE after a terminator. */
  block: Block;
  values: Inst[];
  /** Whether the current block can be reached from the function's entry. */
  isLive = true;
  /** Pointers to integers that can be read and written anywhere in the function. */
  private readonly cells: Inst[];
  private readonly record: Inst;
  private readonly argumentCell: Inst;

  constructor(
    readonly program: Program,
    readonly fn: Fn,
  ) {
    const { ir, uint } = program;
    this.ir = ir;
    this.block = ir.append(fn, ir.createBlock());
    const parameters = ir.parameters(fn);
    const [initialized, stored] = [
      addLocalVariable(ir, fn, uint, program.anyConstant()),
      addLocalVariable(ir, fn, uint),
    ];
    this.argumentCell = addLocalVariable(ir, fn, uint);
    this.record = addLocalVariable(ir, fn, program.record, ir.constants.null(program.record));
    this.cells = [initialized, stored, ...parameters.filter((each) => ir.typeOf(each) !== uint)];
    this.values = this.constantValues();
    const given = parameters.filter((each) => ir.typeOf(each) === uint);
    for (let i = 0; i < INTEGERS - 1; i++) this.values[i] = given[i] ?? this.input();
    this.at.store(stored, this.integer());
  }

  get at(): Builder {
    return Builder.atEnd(this.ir, this.block);
  }

  join(): Join {
    return { block: this.ir.createBlock(), edges: [] };
  }

  /** Records an edge from the current block, and gives its target for the branch. */
  edgeTo(join: Join): Block {
    if (!join.edges.some((edge) => edge.from === this.block)) {
      join.edges.push({ from: this.block, values: [...this.values], isLive: this.isLive });
    }
    return join.block;
  }

  branch(join: Join): void {
    this.at.branch(this.edgeTo(join));
    this.block = NONE;
  }

  branchIf(condition: Inst, whenTrue: Join, whenFalse: Join): void {
    this.at.branchIf(condition, this.edgeTo(whenTrue), this.edgeTo(whenFalse));
    this.block = NONE;
  }

  /** Goes on in a join's block. Values that differ by edge get phis; so do some that don't, or all on request. */
  enter(join: Join, phisForAll = false): void {
    const { ir, random } = this.program;
    this.block = ir.append(this.fn, join.block);
    const live = join.edges.filter((edge) => edge.isLive);
    this.isLive = live.length > 0;
    if (join.edges.length === 0) {
      this.values = this.constantValues();
      return;
    }
    const deciding = this.isLive ? live : join.edges;
    this.values = deciding[0].values.map((value, index) => {
      const agree = deciding.every((edge) => edge.values[index] === value);
      if (agree && !phisForAll && random.chance(0.9)) return value;
      const incoming = random.shuffled(join.edges).flatMap((edge) => [edge.values[index], edge.from]);
      return addPhi(ir, join.block, ir.typeOf(value), incoming);
    });
  }

  integer(): Inst {
    const { random } = this.program;
    return random.chance(0.2) ? this.program.anyConstant() : this.values[random.below(INTEGERS)];
  }

  binary(op: Op, left: Inst, right: Inst): Inst {
    return this.at.emit(op, this.program.uint, [left, right]);
  }

  /** A value from 0 up to, but not including, `bound`. */
  below(bound: number): Inst {
    const mixed = this.program.random.chance(0.5) ? this.binary(Op.IAdd, this.integer(), this.input()) : this.integer();
    return this.binary(Op.UMod, mixed, this.program.constant(bound));
  }

  compare(op: Op, left: Inst, right: Inst): Inst {
    return this.at.emit(op, this.program.bool, [left, right]);
  }

  /** A test that holds about once in `rarity` times. */
  seldom(rarity: number): Inst {
    return this.compare(Op.IEqual, this.below(rarity), this.program.constant(this.program.random.below(rarity)));
  }

  condition(): Inst {
    const { program } = this;
    const { random } = program;
    return program.choose([
      [8, () => this.seldom(2 + random.below(2))],
      [4, () => this.compare(random.pick(COMPARISONS), this.integer(), this.integer())],
      [3, () => this.values[FLAG]],
      [2, () => this.compare(random.pick([Op.LogicalAnd, Op.LogicalOr]), this.values[FLAG], this.seldom(2))],
      [2, () => this.ir.constants.bool(random.chance(0.5))],
    ]);
  }

  /** Mixes a value into one of the live integers. */
  absorb(value: Inst): void {
    const { random } = this.program;
    const index = random.below(INTEGERS);
    this.values[index] = this.binary(random.pick([Op.IAdd, Op.BitwiseXor]), this.values[index], value);
  }

  /** Emits one statement without control flow. */
  compute(): void {
    const { program, values, at } = this;
    const { random } = program;
    const assign = (value: Inst, index = random.below(INTEGERS)): void => {
      values[index] = value;
    };
    program.choose<unknown>([
      [5, () => this.absorb(this.binary(random.pick(ARITHMETIC), this.integer(), this.integer()))],
      [
        2,
        () => this.absorb(this.binary(random.pick(BY_CONSTANT), this.integer(), program.constant(1 + random.below(8)))),
      ],
      [2, () => assign(this.integer())],
      [2, () => values.unshift(...values.splice(1 + random.below(INTEGERS - 1), 1))],
      [1, () => assign(at.emit(Op.Select, program.uint, [this.condition(), this.integer(), this.integer()]))],
      [2, () => assign(this.condition(), FLAG)],
      [1, () => assign(at.insert(this.integer(), values[PAIR], [random.below(2)]), PAIR)],
      [1, () => this.absorb(at.extract(values[PAIR], [random.below(2)]))],
      [4, () => this.absorb(at.load(this.cell()))],
      [4, () => at.store(this.cell(), this.integer())],
      [1, () => at.store(this.record, at.insert(values[PAIR], at.load(this.record), [1]))],
      [4, () => this.observe(this.integer())],
    ]);
  }

  call(callee: Fn): void {
    const { ir, uint } = this.program;
    this.at.store(this.argumentCell, this.integer());
    const args = ir.parameters(callee).map((each) => (ir.typeOf(each) === uint ? this.integer() : this.argumentCell));
    const result = this.at.call(callee, args);
    if (ir.typeOf(result) === uint) this.absorb(result);
    this.absorb(this.at.load(this.argumentCell));
  }

  /** Adds a value to the trace, in a way that depends on order. */
  observe(value: Inst): void {
    const { trace } = this.program;
    const scaled = this.binary(Op.IMul, this.at.load(trace), this.program.constant(33));
    this.at.store(trace, this.binary(Op.IAdd, scaled, value));
  }

  /** Returns, once the live integers are observed. A function without a result writes the trace to the buffer. */
  leave(): void {
    const { program, ir } = this;
    for (const value of this.values.slice(0, INTEGERS)) if (program.random.chance(0.7)) this.observe(value);
    const hasResult = !ir.types.isVoid(ir.typeOf(this.fn));
    if (!hasResult) this.at.store(this.word(program.constant(INPUT_WORDS)), this.at.load(program.trace));
    this.at.return(hasResult ? this.integer() : NONE);
    this.block = NONE;
  }

  private constantValues(): Inst[] {
    const { program, ir } = this;
    const integers = Array.from({ length: INTEGERS }, () => program.anyConstant());
    return [...integers, ir.constants.bool(program.random.chance(0.5)), ir.constants.null(program.pair)];
  }

  private word(index: Inst): Inst {
    return this.at.accessChain(this.program.buffer, [this.program.constant(0), index]);
  }

  private input(): Inst {
    return this.at.load(this.word(this.program.constant(this.program.random.below(INPUT_WORDS))));
  }

  private cell(): Inst {
    const { program, at } = this;
    const { random } = program;
    const member = (...path: number[]): Inst[] => path.map((index) => program.constant(index));
    const high = BUFFER_WORDS / 2;
    return program.choose([
      [8, () => random.pick(this.cells)],
      [3, () => at.accessChain(this.record, random.pick([member(0), member(1, 0), member(1, 1), member(2, 1)]))],
      [1, () => at.accessChain(this.record, [...member(2), this.below(ARRAY_LENGTH)])],
      [3, () => this.word(program.constant(2 * INPUT_WORDS + random.below(8)))],
      [1, () => this.word(this.binary(Op.IAdd, this.below(high), program.constant(high)))],
    ]);
  }
}
