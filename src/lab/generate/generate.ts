import { encode } from "../../format/encode.js";
import { addFunction } from "../../ir/builder.js";
import { type Fn, NONE, Section } from "../../ir/handles.js";
import { ExecutionMode, ExecutionModel, FunctionControl, Op, StorageClass } from "../../spirv/enums.js";
import { encodeString } from "../../spirv/strings.js";
import { Body } from "./body.js";
import { writeControlFlow } from "./flow.js";
import { addDeadBlocks, shuffleBlocks } from "./layout.js";
import { Program } from "./program.js";

/**
 * A valid compute shader with control flow that no GLSL compiler emits. It terminates and its behaviour is defined.
 * It works on 256 words at set 0, binding 0, of which the first 16 are its inputs. `size` counts main's statements.
 */
export function generateModule(seed: number, size = 24): Uint8Array {
  const program = new Program(seed);
  const { ir, random, uint } = program;
  for (let left = random.below(4); left > 0; left--) {
    const pointer = ir.types.pointer(StorageClass.Function, uint);
    const parameters = random.pick([[uint], [uint, uint], [uint, pointer], [pointer], []]);
    const control = random.chance(0.1) ? FunctionControl.DontInline : FunctionControl.None;
    const fn = addFunction(ir, random.chance(0.7) ? uint : ir.types.void(), parameters, control);
    program.callees.push({ fn, cost: define(program, fn, 1 + random.below(size / 2)) });
  }
  const main = addFunction(ir, ir.types.void(), []);
  define(program, main, size);
  ir.append(
    Section.EntryPoints,
    ir.create(Op.EntryPoint, NONE, [ExecutionModel.GLCompute, main, ...encodeString("main")]),
  );
  ir.append(Section.ExecutionModes, ir.create(Op.ExecutionMode, NONE, [main, ExecutionMode.LocalSize, 1, 1, 1]));
  const bytes = encode(ir);
  ir.dispose();
  return bytes;
}

function define(program: Program, fn: Fn, size: number): number {
  const cost = writeControlFlow(new Body(program, fn), size);
  if (program.random.chance(0.6)) addDeadBlocks(program, fn);
  if (program.random.chance(0.6)) shuffleBlocks(program, fn);
  return cost;
}
