import type { Lane } from "../eval/value.js";
import { hashStep, scramble } from "../spirv/random.js";
import type { Dictionary } from "./dictionary.js";
import { unsupported } from "./halt.js";
import type { Scalar } from "./layout.js";
import { type Literal, laneFromLiteral, laneFromNumber, literalOf } from "./numbers.js";

/** The values of one source: a lone scalar, consecutive components or 32-bit words, or a sparse map from offsets. */
export type GivenValues = Literal | readonly Literal[] | Readonly<Record<string, Literal>>;

/** What a run is to see, as plain data. Whatever it leaves out comes from the seed. */
export interface InputSpec {
  readonly seed?: number;
  /** The size of a compute dispatch. Without it, one workgroup runs, whose id is the source "WorkgroupId". */
  readonly workgroups?: readonly number[];
  /** Runs at most this many invocations of a workgroup or a quad. */
  readonly invocations?: number;
  /** How many quads of a fragment shader, or vertices of a vertex shader, run together. Each has its own inputs. */
  readonly primitives?: number;
  /** By source: "set 0 binding 1", "push constants", "location 2", "FragCoord", "SpecId 3". */
  readonly values?: Readonly<Record<string, GivenValues>>;
  /** The names under `values` that the module need not read. Any other that it cannot read is an error. */
  readonly optional?: readonly string[];
}

/** How often, out of 16, each kind of value is drawn. What is left over goes to the tamest kind. */
interface Style {
  /** Not a frequency: the tamest integers lie below it. */
  readonly smallBound: number;
  readonly comparedIntegers: number;
  readonly wideIntegers: number;
  readonly comparedFloats: number;
  readonly signedFloats: number;
  readonly specialFloats: number;
}

/** Seeds take turns among these, so that some runs stay in bounds and in domain while others probe the edges. */
// biome-ignore format: a table, one style to a line
const STYLES: readonly Style[] = [
  { smallBound: 4, comparedIntegers: 0, wideIntegers: 0, comparedFloats: 0, signedFloats: 0, specialFloats: 0 },
  { smallBound: 9, comparedIntegers: 4, wideIntegers: 0, comparedFloats: 3, signedFloats: 3, specialFloats: 0 },
  { smallBound: 9, comparedIntegers: 2, wideIntegers: 8, comparedFloats: 0, signedFloats: 12, specialFloats: 0 },
  { smallBound: 2, comparedIntegers: 2, wideIntegers: 0, comparedFloats: 6, signedFloats: 0, specialFloats: 0 },
  { smallBound: 33, comparedIntegers: 0, wideIntegers: 0, comparedFloats: 0, signedFloats: 2, specialFloats: 0 },
  { smallBound: 4, comparedIntegers: 8, wideIntegers: 0, comparedFloats: 8, signedFloats: 4, specialFloats: 0 },
  { smallBound: 3, comparedIntegers: 1, wideIntegers: 1, comparedFloats: 1, signedFloats: 8, specialFloats: 0 },
  { smallBound: 9, comparedIntegers: 4, wideIntegers: 6, comparedFloats: 2, signedFloats: 6, specialFloats: 2 },
];

/** A mutation redraws one value in this many, each in a style of its own. */
const MUTATION_RARITIES = [3, 6, 12, 24];
const MAX_RECORDED = 1 << 20;
const EDGE_INTEGERS = [31, 32, 255, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff];
const SPECIAL_FLOATS = [0, -0, 1, -1, Infinity, -Infinity, Number.NaN, 2 ** 24];
const SPECIALS_IN_TURN = [Number.NaN, Infinity, -0, 0];

function hashOffset(key: number, offset: number): number {
  return scramble(hashStep(hashStep(key, offset | 0), (offset / 2 ** 32) | 0));
}

/** A number strictly between 0 and 1, from a hash. */
export function fractionOf(hash: number): number {
  return ((hash >>> 8) + 0.5) / 2 ** 24;
}

/** One buffer, image, location, built-in or specialization constant. Its values depend on its name, never on ids. */
export class Source {
  /** What was read, while the inputs are being recorded. */
  readonly reads: Map<number, Literal> | undefined;
  private readonly key: number;
  private readonly given: GivenValues | undefined;

  constructor(
    private readonly inputs: Inputs,
    readonly name: string,
    /** The distance between the entries of a list of given values. */
    private readonly unit: number,
  ) {
    let key = scramble(inputs.seed);
    for (let i = 0; i < name.length; i++) key = hashStep(key, name.charCodeAt(i));
    this.key = key;
    this.given = inputs.spec.values?.[name];
    this.reads = inputs.isRecorded ? new Map() : undefined;
  }

  /** The size of a buffer whose words were given as a list. */
  get givenSize(): number | undefined {
    return Array.isArray(this.given) ? this.given.length * this.unit : undefined;
  }

  /** 32 seeded bits. */
  hash(offset: number): number {
    return hashOffset(this.key, offset);
  }

  /** The bits that the value at an offset is drawn from: those of `hash`, unless a mutation has replaced them. */
  gene(offset: number): number {
    let gene = this.hash(offset);
    const original = gene;
    for (const mutation of this.inputs.mutations) {
      const bits = scramble(hashStep(original, mutation));
      if (bits % MUTATION_RARITIES[mutation % MUTATION_RARITIES.length] === 0) gene = scramble(bits);
    }
    return gene;
  }

  /** The given value at an offset; failing that, `preferred`; failing that, a seeded one. */
  read(offset: number, type: Scalar, preferred?: Lane): Lane {
    const given = this.given === undefined ? undefined : this.givenAt(offset, this.given);
    const lane = given === undefined ? (preferred ?? this.draw(offset, type)) : laneFromLiteral(given, type);
    const { reads } = this;
    if (reads && !reads.has(offset) && reads.size < MAX_RECORDED) reads.set(offset, literalOf(lane, type));
    return lane;
  }

  private draw(offset: number, type: Scalar): Lane {
    const gene = this.gene(offset);
    return this.inputs.draw(
      gene,
      type,
      STYLES[(gene === this.hash(offset) ? this.inputs.seed : gene >>> 8) % STYLES.length],
    );
  }

  private givenAt(offset: number, given: GivenValues): Literal | undefined {
    if (typeof given !== "object") return offset === 0 ? given : undefined;
    return (given as Record<number, Literal | undefined>)[Array.isArray(given) ? offset / this.unit : offset];
  }
}

/** All that one run can read. Reading has no effect, so two versions of a module see the same in any order. */
export class Inputs {
  readonly seed: number;
  private readonly sources = new Map<string, Source>();

  constructor(
    readonly spec: InputSpec,
    readonly dictionary: Dictionary,
    readonly isRecorded = false,
    /** Seeds for successive small changes to what `spec.seed` gives. */
    readonly mutations: readonly number[] = [],
    /** If given, floats are mostly special values: see `drawSpecial`. */
    private readonly specialRound?: number,
  ) {
    this.seed = spec.seed ?? 0;
  }

  /** Whether to keep to the defaults: of specialization constants, and the first workgroup. */
  get isPlain(): boolean {
    return this.seed % 3 === 0;
  }

  mutated(mutation: number): Inputs {
    return new Inputs(this.spec, this.dictionary, false, [...this.mutations, mutation]);
  }

  /** The same inputs, but with NaNs, infinities and zeros for floats, differently in each round. */
  withSpecialValues(round: number): Inputs {
    return new Inputs(this.spec, this.dictionary, false, this.mutations, round);
  }

  /** The same values, for a run of this many vertices. */
  forVertices(primitives: number): Inputs {
    return new Inputs({ seed: this.seed, primitives }, this.dictionary, false, this.mutations, this.specialRound);
  }

  /** The same inputs, but noting what is read. */
  recording(): Inputs {
    return new Inputs(this.spec, this.dictionary, true, this.mutations, this.specialRound);
  }

  source(name: string, unit = 1): Source {
    const source = this.sources.get(name) ?? new Source(this, name, unit);
    this.sources.set(name, source);
    return source;
  }

  /**
   * A specification that gives a run all that was read from these inputs, with no need for the dictionary. It also
   * suits a version of the module that reads less.
   */
  recorded(): InputSpec {
    const values: Record<string, GivenValues> = {};
    for (const [name, { reads }] of this.sources) {
      if (reads?.size) values[name] = Object.fromEntries([...reads].sort(([a], [b]) => a - b));
    }
    return { ...this.spec, seed: this.seed, values, optional: Object.keys(values) };
  }

  draw(hash: number, type: Scalar, style: Style): Lane {
    const [ticket, bits] = [hash & 15, scramble(hash)];
    const special = this.specialRound === undefined ? undefined : this.drawSpecial(this.specialRound, bits, type);
    if (special !== undefined) return special;
    if (type.form === "float") return laneFromNumber(this.drawFloat(ticket, bits, style), type);
    if (type.form === "bool") return bits & 1;
    if (type.form === "opaque") unsupported("an image or a pointer among the inputs");
    // Far apart and well aligned, so that buffers do not overlap.
    if (type.form === "address" || (type.width === 64 && this.dictionary.usesAddresses)) return BigInt(bits + 1) << 12n;
    const value = this.drawInteger(ticket, bits, style);
    return type.width === 64 && value === bits ? (BigInt(hash) << 32n) | BigInt(bits) : laneFromNumber(value, type);
  }

  /** The first rounds give one special value to all; the later ones mix them with ordinary values. */
  private drawSpecial(round: number, bits: number, type: Scalar): Lane | undefined {
    const holdsFloat = (type.form === "uint" || type.form === "int") && this.dictionary.castWidths.includes(type.width);
    if (type.form !== "float" && !holdsFloat) return undefined;
    const value = SPECIALS_IN_TURN[round] ?? (bits & 0x100 ? SPECIAL_FLOATS[bits % SPECIAL_FLOATS.length] : undefined);
    return value === undefined ? undefined : laneFromNumber(value, { ...type, form: "float" });
  }

  private drawInteger(ticket: number, bits: number, style: Style): number {
    const { integers } = this.dictionary;
    const { wideIntegers, comparedIntegers, smallBound } = style;
    if (ticket < wideIntegers) return bits & 0x300 ? bits : EDGE_INTEGERS[bits % EDGE_INTEGERS.length];
    if (ticket < wideIntegers + comparedIntegers && integers.length > 0) return integers[bits % integers.length];
    // Zero is often a divisor or an empty range, so half the styles have little of it.
    return bits % smallBound || (STYLES.indexOf(style) % 2 === 0 && bits & 0x700 ? 1 : 0);
  }

  private drawFloat(ticket: number, bits: number, style: Style): number {
    const { floats } = this.dictionary;
    const { specialFloats, comparedFloats, signedFloats } = style;
    if (ticket < specialFloats) return SPECIAL_FLOATS[bits % SPECIAL_FLOATS.length];
    if (ticket < specialFloats + comparedFloats) {
      return floats[(bits >>> 2) % floats.length] * (bits & 2 ? 1 : 0.5 + fractionOf(scramble(bits)));
    }
    if (ticket < specialFloats + comparedFloats + signedFloats) return (2 * fractionOf(bits) - 1) * 2 ** (bits & 3);
    return fractionOf(bits);
  }
}
