import { addGlobalVariable } from "../../ir/builder.js";
import { type Fn, type Inst, NONE, Section } from "../../ir/handles.js";
import { Ir } from "../../ir/ir.js";
import { AddressingModel, Capability, Decoration, MemoryModel, Op, StorageClass } from "../../spirv/enums.js";
import { Random } from "../../spirv/random.js";
import { Version } from "../../spirv/version.js";

/** The buffer has 256 words, of which the first 16 are inputs. */
export const BUFFER_WORDS = 256;
export const INPUT_WORDS = 16;
export const ARRAY_LENGTH = 4;

export interface Callee {
  readonly fn: Fn;
  /** A bound on the statements that one call executes. */
  readonly cost: number;
}

/** The module being generated, and what all its functions share. */
export class Program {
  readonly ir = new Ir();
  readonly random: Random;
  readonly uint: Inst;
  readonly bool: Inst;
  readonly pair: Inst;
  /** A struct of an integer, a pair and an array. */
  readonly record: Inst;
  readonly buffer: Inst;
  /** A private checksum of the path taken. */
  readonly trace: Inst;
  readonly callees: Callee[] = [];

  constructor(seed: number) {
    const { ir } = this;
    this.random = new Random(seed);
    ir.header.version = Version.V1_3;
    ir.features.require(Capability.Shader);
    ir.append(Section.MemoryModel, ir.create(Op.MemoryModel, NONE, [AddressingModel.Logical, MemoryModel.GLSL450]));
    this.uint = ir.types.int(32, false);
    this.bool = ir.types.bool();
    this.pair = ir.types.vector(this.uint, 2);
    this.record = ir.types.struct([this.uint, this.pair, ir.types.array(this.uint, ARRAY_LENGTH)]);
    this.buffer = this.declareBuffer();
    const pointer = ir.types.pointer(StorageClass.Private, this.uint);
    this.trace = ir.append(Section.Globals, ir.create(Op.Variable, pointer, [StorageClass.Private, this.constant(1)]));
  }

  constant(value: number): Inst {
    return this.ir.constants.uint(value);
  }

  anyConstant(): Inst {
    const { random } = this;
    return this.constant(random.chance(0.85) ? random.below(9) : random.pick([31, 255, 0x80000000, 0xffffffff]));
  }

  /** Calls one of the choices, picked in proportion to its weight. */
  choose<Result>(choices: readonly (readonly [weight: number, make: () => Result])[]): Result {
    let ticket = this.random.below(choices.reduce((total, [weight]) => total + weight, 0));
    let index = 0;
    while (ticket >= choices[index][0]) ticket -= choices[index++][0];
    return choices[index][1]();
  }

  private declareBuffer(): Inst {
    const { ir } = this;
    const words = ir.append(Section.Globals, ir.create(Op.TypeRuntimeArray, NONE, [this.uint]));
    ir.decorations.add(words, Decoration.ArrayStride, 4);
    const block = ir.append(Section.Globals, ir.create(Op.TypeStruct, NONE, [words]));
    ir.decorations.add(block, Decoration.Block);
    ir.decorations.addToMember(block, 0, Decoration.Offset, 0);
    const buffer = addGlobalVariable(ir, StorageClass.StorageBuffer, block);
    ir.decorations.add(buffer, Decoration.DescriptorSet, 0);
    ir.decorations.add(buffer, Decoration.Binding, 0);
    return buffer;
  }
}
