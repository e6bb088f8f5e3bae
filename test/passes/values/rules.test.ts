import { expect, test } from "vitest";
import { floatFormat } from "../../../src/eval/float-formats.js";
import { operationOf } from "../../../src/eval/operation.js";
import { constantOf, constantValue, isDefined, type Lane, type Value, wrap } from "../../../src/eval/value.js";
import { addFunction, Builder } from "../../../src/ir/builder.js";
import { type Inst, NONE } from "../../../src/ir/handles.js";
import { Ir } from "../../../src/ir/ir.js";
import { Editor } from "../../../src/passes/values/editor.js";
import { Liberties, Liberty } from "../../../src/passes/values/liberties.js";
import { RuleEngine } from "../../../src/passes/values/rules/engine.js";
import { splat } from "../../../src/passes/values/rules/numbers.js";
import { allRules, type Variant, variantsOf } from "../../../src/passes/values/rules/table.js";
import {
  core,
  GLSL_HEAD,
  isApplication,
  type Rule,
  rule,
  type Term,
  x,
  y,
} from "../../../src/passes/values/rules/terms.js";
import { Capability, Decoration, FPFastMathMode, Glsl, Op } from "../../../src/spirv/enums.js";
import { Random } from "../../../src/spirv/random.js";

const ROUNDS_DIFFERENTLY = Liberty.AllowReassoc | Liberty.AllowRecip | Liberty.AllowTransform | Liberty.Approximate;
const FLOAT_EDGES = [0, -0, 1, -1, 0.1, 3, 65504, 2 ** -24, 1e-45, 3e38, Infinity, -Infinity, NaN];
/** Sums, products and quotients of a few of these are exact, so regrouping them changes nothing. */
const EXACT_FLOATS = [1, -1, 2, -2, 4, 0.5];

function nameOf(head: number): string {
  return head < GLSL_HEAD ? Op[head] : Glsl[head - GLSL_HEAD];
}

/** One instance of a rule's left side, at one width, with constants drawn from the edge values. */
class Trial {
  readonly root: Inst;
  private readonly builder: Builder;
  private readonly variables = new Map<Term, Inst>();

  constructor(
    private readonly ir: Ir,
    private readonly variant: Variant,
    private readonly random: Random,
    private readonly width: number,
    private readonly lanes: number,
    private readonly isSigned: boolean,
  ) {
    this.builder = Builder.atEnd(ir, ir.append(addFunction(ir, ir.types.void(), []), ir.createBlock()));
    const name = nameOf(variant.from.head);
    const [condition] = variant.from.operands;
    const comparesItsArms = isApplication(condition) && /^I(Not)?Equal/.test(nameOf(condition.head));
    const choosesBooleans = name === "Select" && !comparesItsArms && random.chance(0.7);
    const givesBoolean = /Equal|Than|^Logical(And|Or|Not)/.test(name) || choosesBooleans;
    const type = givesBoolean ? ir.types.vector(ir.types.bool(), lanes) : this.numericType(name);
    this.root = this.build(variant.from, name === "Dot" ? ir.types.scalarOf(type) : type);
  }

  /** Values for the variables. */
  draw(): Map<Inst, Value> {
    const free = [...this.variables.values()].filter((inst) => !this.ir.isGlobal(inst));
    return new Map(free.map((inst) => [inst, this.edgeValue(this.ir.typeOf(inst))]));
  }

  /** A function that gives the components of a result, as floats where they are; `seen` gains every float met. */
  compile(inst: Inst): (inputs: Map<Inst, Value>, seen?: number[]) => (Lane | undefined)[] {
    const compute = this.compileValue(inst);
    const decode = this.decoder(inst);
    return (inputs, seen = []) => decode(compute(inputs, seen));
  }

  private compileValue(inst: Inst): (inputs: Map<Inst, Value>, seen: number[]) => Value {
    const operation = operationOf(this.ir, inst);
    const operands = operation?.inputs.map((input) => this.compileValue(input));
    const [constant, decode, isFloat] = [constantValue(this.ir, inst), this.decoder(inst), this.isFloat(inst)];
    return (inputs, seen) => {
      const value = operation
        ? operation.apply(operands.map((each) => each(inputs, seen)))
        : (inputs.get(inst) ?? constant);
      if (isFloat) seen.push(...(decode(value) as number[]));
      return value;
    };
  }

  private isFloat(inst: Inst): boolean {
    return this.ir.types.isFloat(this.ir.types.scalarOf(this.ir.typeOf(inst)));
  }

  private decoder(inst: Inst): (value: Value) => (Lane | undefined)[] {
    const format = this.isFloat(inst) && floatFormat(this.ir.types.width(this.ir.typeOf(inst)));
    const decode = (lane: Value) => (format && lane !== undefined ? format.decode(lane as Lane) : (lane as Lane));
    return (value) => (typeof value === "object" ? value.map(decode) : [decode(value)]);
  }

  private numericType(name: string): Inst {
    const { types } = this.ir;
    const isFloat = /^(F|N(Min|Max)|Vector|Dot|Pow|Ceil|Trunc|Round)/.test(name);
    const scalar = isFloat ? types.float(Math.max(this.width, 16)) : types.int(this.width, this.isSigned);
    return types.vector(scalar, /^(Vector|Dot)/.test(name) ? 3 : this.lanes);
  }

  private operandType(name: string, index: number, result: Inst): Inst {
    const { types } = this.ir;
    if (name === "Select") return index === 0 ? types.vector(types.bool(), this.lanes) : result;
    if (name === "VectorTimesScalar") return index === 0 ? result : types.scalarOf(result);
    if (name === "Bitcast") return types.vector(types.int(this.width, this.random.chance(0.5)), this.lanes);
    return /^(?!Logical).*(Equal|Than)|Dot/.test(name) ? this.numericType(name) : result;
  }

  private build(term: Term, type: Inst): Inst {
    const { ir, builder } = this;
    if (typeof term === "number") return constantOf(ir, type, splat(ir, type, term));
    if (!isApplication(term)) {
      const make = (): Inst =>
        term.isConstant ? constantOf(ir, type, this.edgeValue(type)) : builder.emit(Op.Undef, type, []);
      return this.variables.get(term) ?? this.variables.set(term, make()).get(term) ?? NONE;
    }
    const operands = term.operands.map((operand, i) =>
      this.build(operand, this.operandType(nameOf(term.head), i, type)),
    );
    return term.head < GLSL_HEAD
      ? builder.emit(term.head, type, operands)
      : builder.glsl(term.head - GLSL_HEAD, type, operands);
  }

  private edgeValue(type: Inst): Value {
    const { types } = this.ir;
    const { random } = this;
    if (types.isVector(type))
      return Array.from({ length: types.lanes(type) }, () => this.edgeValue(types.scalarOf(type)));
    if (types.isBool(type)) return random.below(2);
    const width = types.width(type);
    const floats = this.variant.rule.needs & ROUNDS_DIFFERENTLY ? EXACT_FLOATS : FLOAT_EDGES;
    if (types.isFloat(type)) return floatFormat(width).encode(random.pick(floats));
    const least = 1n << BigInt(width - 1);
    return wrap(random.pick([0n, 1n, 2n, 3n, 5n, BigInt(width - 1), -1n, -2n, least, least - 1n]), width);
  }
}

function newModule(): Ir {
  const ir = new Ir();
  const { Shader, Int8, Int16, Float16 } = Capability;
  for (const capability of [Shader, Int8, Int16, Float16]) ir.features.require(capability);
  return ir;
}

/** Applies a rule to many instances. Tells how many results were compared, and the first that differed. */
function tryRule(
  tried: Rule,
  strictFloat = false,
  prepare = (_ir: Ir, _root: Inst) => {},
): { compared: number; fault?: unknown } {
  const ir = newModule();
  const random = new Random(1);
  const engine = new RuleEngine(ir, new Liberties(ir, { strictFloat }), new Editor(ir));
  const variants = variantsOf(tried);
  const excuses = (value: number): boolean =>
    Boolean(tried.needs & Liberty.NotNaN && Number.isNaN(value)) ||
    Boolean(tried.needs & Liberty.NotInf && Math.abs(value) === Infinity);
  let compared = 0;
  for (let i = 0; i < 24; i++) {
    const variant = random.pick(variants);
    const trial = new Trial(ir, variant, random, [8, 16, 32, 64][i % 4], i % 3 === 0 ? 2 : 1, i % 8 < 4);
    if (tried.needs & Liberty.StatedNotNaN)
      ir.decorations.add(trial.root, Decoration.FPFastMathMode, FPFastMathMode.NotNaN);
    prepare(ir, trial.root);
    const original = ir.copy(trial.root);
    const outcome = engine.attempt(trial.root, { ...variant, price: 0 });
    if (!outcome) continue;
    if (ir.typeOf(outcome) !== ir.typeOf(original)) return { compared, fault: "another type" };
    const [left, right] = [trial.compile(original), trial.compile(outcome)];
    for (let j = 0; j < 8; j++) {
      const inputs = trial.draw();
      const seen: number[] = [];
      const [before, after] = [left(inputs, seen), right(inputs)];
      if (!isDefined(before) || seen.some(excuses)) continue;
      compared++;
      const agrees = before.every(
        (lane, k) => Object.is(lane, after[k]) || (tried.needs & Liberty.NSZ && lane === after[k]),
      );
      if (!agrees) return { compared, fault: { inputs: [...inputs.values()], before, after } };
    }
  }
  ir.dispose();
  return { compared };
}

test("both sides of every rule agree on edge values, within the liberties that it states", () => {
  const results = allRules().map((each) => ({ name: each.name, ...tryRule(each) }));
  expect(results.filter(({ compared, fault }) => fault || compared === 0)).toEqual([]);
});

test("no rule that needs a liberty fires with strict floats", () => {
  const needy = allRules().filter(({ needs }) => needs !== Liberty.None);
  expect(needy.length).toBeGreaterThan(50);
  expect(needy.filter((each) => tryRule(each, true).compared > 0).map(({ name }) => name)).toEqual([]);
});

const firing = (rules: Rule[], prepare: (ir: Ir, root: Inst) => void) =>
  rules.filter((each) => tryRule(each, false, prepare).compared > 0).map(({ name }) => name);

test("no rule that can change a result fires on precise arithmetic", () => {
  const inexact = allRules().filter(({ needs }) => needs & ~Liberty.NoFlush);
  expect(firing(inexact, (ir, root) => ir.decorations.add(root, Decoration.NoContraction))).toEqual([]);
});

test("no float is compared with itself at compile time, unless the module states NotNaN", () => {
  const tests = allRules().filter(({ from }) => /^F(Ord|Unord)/.test(nameOf(from.head)));
  expect(tests).toHaveLength(12);
  expect(firing(tests, (ir, root) => ir.decorations.remove(root))).toEqual([]);
});

test.each([
  rule("a wrong identity", core(Op.ISub)(x, y), core(Op.ISub)(y, x)),
  rule("forgotten NSZ", core(Op.FAdd)(x, 0), x, Liberty.NoFlush),
  rule("forgotten NotNaN", core(Op.FSub)(x, x), 0, Liberty.NotInf),
])("the trials catch $name", (wrong) => {
  expect(tryRule(wrong).fault).toBeDefined();
});
