import type { Diagnostic } from "../spirv/diagnostic.js";
import { Op } from "../spirv/enums.js";
import { ExtSet } from "../spirv/grammar.js";
import { encodeString } from "../spirv/strings.js";
import { Version } from "../spirv/version.js";
import { Constants } from "./constants.js";
import { Decorations } from "./decorations.js";
import { Features } from "./features.js";
import { type Inst, NONE, Section } from "./handles.js";
import { Interner } from "./interner.js";
import { Navigator } from "./navigator.js";
import { Types } from "./types.js";

/** The header words of a module (§2.3), and the byte order that it came in. */
export interface Header {
  version: Version;
  generator: number;
  /** The output's bound is at least this. */
  bound: number;
  schema: number;
  bigEndian: boolean;
}

/** A mutable SPIR-V module. Its methods come in layers: Reader, OperandEditor, ListEditor, Loader and Navigator. */
export class Ir extends Navigator {
  header: Header = { version: Version.V1_6, generator: 0, bound: 1, schema: 0, bigEndian: false };
  /** Faults that the decoder could read past. The validator reports them. */
  readFaults: readonly Diagnostic[] = [];
  /** The names that assembly text gave to ids, such as "entry" for `%entry`. They are never encoded. */
  textNames: ReadonlyMap<Inst, string> = new Map();
  /** The time at which decoding ended. An instruction with no later stamp is as the decoder checked it. */
  decodedAt = 0;
  /** Some instruction or enumerant is outside the grammar, so no id may be renumbered or reused. */
  hasUnknownWords = false;
  /** Debug instructions are out of the instruction lists: see `liftDebugInfo`. */
  isDebugLifted = false;
  /** Cached module-wide analyses, and how often each analysis was computed and reused, by the slot of each. */
  readonly analyses = { cache: [] as unknown[], computed: [] as number[], reused: [] as number[] };

  readonly types: Types = new Types(this);
  readonly constants: Constants = new Constants(this);
  readonly decorations: Decorations = new Decorations(this);
  readonly features: Features = new Features(this);
  private readonly interner: Interner = new Interner(this);

  constructor(expectedWords = 0) {
    super(expectedWords);
  }

  /** The undecorated type or constant of this form, added to the module if need be. */
  intern(op: Op, type: Inst, operands: readonly number[]): Inst {
    return this.findInterned(op, type, operands) || this.append(Section.Globals, this.create(op, type, operands));
  }

  /** The undecorated type or constant of this form, or NONE. */
  findInterned(op: Op, type: Inst, operands: readonly number[]): Inst {
    if (this.unhashedGlobals.length > 0) {
      for (const inst of this.unhashedGlobals) this.interner.add(inst);
      this.unhashedGlobals.length = 0;
    }
    return this.interner.find(op, type, operands);
  }

  /** False if the module cannot have a decoration of this kind. */
  mayHaveDecoration(kind: number): boolean {
    return this.decorationKinds.has(kind);
  }

  /** The set that an extended instruction belongs to; `Unknown` for other instructions too. */
  extSetOf(inst: Inst): ExtSet {
    const op = this.op(inst);
    if (op !== Op.ExtInst && op !== Op.ExtInstWithForwardRefsKHR) return ExtSet.Unknown;
    return this.importOf(this.operand(inst, 0))?.set ?? ExtSet.Unknown;
  }

  /** The OpName of an instruction. */
  nameOf(inst: Inst): string | undefined {
    for (let use = this.firstWeakUse(inst); use; use = this.nextUse(use)) {
      if (this.op(this.user(use)) === Op.Name) return this.string(this.user(use), 1);
    }
    return undefined;
  }

  /** What a user would call an instruction: its name in assembly text, or else its OpName. */
  displayName(inst: Inst): string | undefined {
    return this.textNames.get(inst) ?? this.nameOf(inst);
  }

  addName(inst: Inst, name: string): void {
    this.append(Section.Names, this.create(Op.Name, NONE, [inst, ...encodeString(name)]));
  }

  /** An independent copy in which every handle means the same. */
  clone(): Ir {
    const copy = new Ir();
    copy.restore(this);
    return copy;
  }

  /** Makes this module a copy of `source`, stamps included. */
  restore(source: Ir): void {
    this.copyColumns(source);
    this.clock = source.clock;
    this.globalEditStamp = source.globalEditStamp;
    this.functionStates = source.functionStates.map((state) => ({ ...state, cache: [] }));
    this.decorationKinds = source.decorationKinds.copy();
    this.debugRecords.copyFrom(source.debugRecords);
    this.debugNone = source.debugNone;
    this.header = { ...source.header };
    this.readFaults = source.readFaults;
    this.textNames = source.textNames;
    this.decodedAt = source.decodedAt;
    this.mayHaveLines = source.mayHaveLines;
    this.hasUnknownWords = source.hasUnknownWords;
    this.isDebugLifted = source.isDebugLifted;
    this.analyses.cache.length = 0;
    this.unhashedGlobals = [...source.unhashedGlobals];
    this.interner.copyFrom(source.interner);
    this.features.forget();
    this.forgetImports();
  }
}
