import { callGraphOf } from "../analysis/call-graph.js";
import { structuralCfgOf } from "../analysis/cfg.js";
import { constructsOf } from "../analysis/constructs.js";
import { switchCases } from "../eval/branches.js";
import type { Lane, Value } from "../eval/value.js";
import type { Block, Fn, Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import { ExtSet, opName } from "../spirv/grammar.js";
import { isMerge } from "../spirv/opcodes.js";
import { OpExtInst, OpFunctionCall } from "../spirv/operand-names.js";
import { isGathering } from "./gathering-ops.js";
import { Halt, undefinedBehaviour, unsupported } from "./halt.js";
import { type FloatMode, Program } from "./program.js";
import { compileGathering } from "./steps/gatherings.js";
import { compileStep } from "./steps/index.js";
import { watchingSteps } from "./steps/watch.js";
import type { Call, Exit, Segment, Site } from "./thread.js";

const NO_SITE: Site = { loops: [], position: 0, index: 0 };

/** A module made ready to run. Blocks are compiled to closures when first reached, so the module must not change. */
export class Code {
  readonly program: Program;
  private readonly segments = new Map<Block, Segment>();

  constructor(ir: ReadonlyIr, floatMode: FloatMode = "exact", watchesStores = false) {
    this.program = new Program(ir, floatMode, watchesStores);
  }

  startOf(block: Block): Segment {
    const segment = this.segments.get(block) ?? compileBlock(this, block);
    this.segments.set(block, segment);
    return segment;
  }
}

/** The first segment of a block. What cannot be compiled halts a run only when it is reached. */
function compileBlock(code: Code, block: Block): Segment {
  const { program } = code;
  const { ir } = program;
  const newSegment = (): Segment => ({ block: program.blockIndex(block), steps: [], cost: 0, exit: () => undefined });
  const first = newSegment();
  let segment = first;
  try {
    let index = 0;
    for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
      const op = ir.op(inst);
      if (isInert(ir, inst)) continue;
      segment.cost++;
      if (inst === ir.terminator(block)) segment.exit = compileTerminator(code, block, inst);
      else if (op === Op.FunctionCall || isGathering(op)) {
        const [site, next] = [siteOf(program, block, index++), newSegment()];
        segment.exit = (op === Op.FunctionCall ? compileCall : compileWait)(code, inst, site, next);
        segment = next;
      } else if (op !== Op.Phi) {
        const step = compileStep(program, inst);
        segment.steps.push(...watchingSteps(program, inst, () => siteOf(program, block, index++)), step);
      }
    }
  } catch (halt) {
    if (!(halt instanceof Halt)) throw halt;
    segment.exit = () => {
      throw halt;
    };
  }
  return first;
}

/** Merge instructions and debug information do nothing, and are not counted as executed. */
function isInert(ir: ReadonlyIr, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op !== Op.ExtInst && op !== Op.ExtInstWithForwardRefsKHR) {
    return isMerge(op) || op === Op.Line || op === Op.NoLine || op === Op.Nop;
  }
  const imported = ir.syntax.importOf(ir.operand(inst, OpExtInst.Set));
  return imported?.isNonSemantic === true || imported?.set === ExtSet.OpenClDebugInfo;
}

function siteOf(program: Program, block: Block, index: number): Site {
  if (!program.tracksInstances) return NO_SITE;
  const { ir } = program;
  const fn = ir.functionOf(block);
  const cfg = structuralCfgOf(ir, fn);
  const loops: [number, number][] = [];
  for (let loop = constructsOf(ir, fn).of(block)?.loop; loop; loop = loop.parent?.loop) {
    loops.push([cfg.position(loop.header), program.register(loop.header)]);
  }
  return { loops: loops.reverse(), position: cfg.position(block), index };
}

function compileCall(code: Code, inst: Inst, site: Site, next: Segment): Exit {
  const { program } = code;
  const { ir } = program;
  const callee = ir.operand(inst, OpFunctionCall.Function) as Fn;
  if (!ir.entryBlock(callee)) unsupported("calls to imported functions");
  if (callGraphOf(ir).isRecursive(callee)) unsupported("recursion");
  const parameters = ir.parameters(callee).map((parameter) => program.register(parameter));
  const args = parameters.map((_, index) => program.operand(inst, 1 + index));
  const call: Call = { site, next, result: program.register(inst) };
  let start: Segment | undefined;
  return (registers, thread) => {
    for (let i = 0; i < args.length; i++) registers[parameters[i]] = registers[args[i]];
    thread.calls.push(call);
    start ??= code.startOf(ir.entryBlock(callee));
    return start;
  };
}

function compileWait({ program }: Code, inst: Inst, site: Site, next: Segment): Exit {
  const waitsFor = { gathering: compileGathering(program, inst), site };
  return (_, thread) => {
    thread.waitsFor = waitsFor;
    thread.segment = next;
    return undefined;
  };
}

function compileTerminator(code: Code, block: Block, inst: Inst): Exit {
  const { program } = code;
  const { ir } = program;
  const edge = (index: number): Exit => compileEdge(code, block, ir.blockOperand(inst, index));
  const op = ir.op(inst);
  switch (op) {
    case Op.Branch:
      return edge(0);
    case Op.BranchConditional: {
      const [condition, whenTrue, whenFalse] = [program.operand(inst, 0), edge(1), edge(2)];
      return (registers, thread) => (decisive(registers[condition]) ? whenTrue : whenFalse)(registers, thread);
    }
    case Op.Switch: {
      const [selector, fallback] = [program.operand(inst, 0), edge(1)];
      // Validators let a literal repeat. As in the passes, its first case counts.
      const cases = new Map(
        switchCases(ir, inst)
          .toReversed()
          .map(({ label, target }) => [label, compileEdge(code, block, target)]),
      );
      return (registers, thread) => (cases.get(decisive(registers[selector])) ?? fallback)(registers, thread);
    }
    case Op.Return:
    case Op.ReturnValue: {
      const value = op === Op.Return ? 0 : program.operand(inst, 0);
      return (registers, thread) => {
        const call = thread.calls.pop();
        if (call) registers[call.result] = registers[value];
        return call?.next;
      };
    }
    case Op.Kill:
    case Op.TerminateInvocation:
      return (_, thread) => {
        thread.isDiscarded = true;
        return undefined;
      };
    case Op.Unreachable:
      return () => undefinedBehaviour("OpUnreachable is reached");
    default:
      return unsupported(opName(op));
  }
}

function decisive(value: Value): Lane {
  return value === undefined ? undefinedBehaviour("a branch depends on an undefined value") : (value as Lane);
}

/** Sets the target's phis, all at once, and counts the rounds of a loop. It is prepared when first taken. */
function compileEdge(code: Code, from: Block, to: Block): Exit {
  const { program } = code;
  const { ir } = program;
  const [phis, sources]: number[][] = [[], []];
  const incoming: Value[] = [];
  const isHeader = ir.flow.isLoopHeader(to);
  let target: Segment | undefined;
  let [counter, isBackEdge] = [0, false];
  const prepare = (): Segment => {
    phis.length = sources.length = 0;
    for (let inst = ir.first(to); ir.op(inst) === Op.Phi || isInert(ir, inst); inst = ir.next(inst)) {
      if (ir.op(inst) !== Op.Phi) continue;
      phis.push(program.register(inst));
      sources.push(program.register(ir.flow.incoming(inst, from)));
    }
    if (program.tracksInstances && isHeader) {
      const cfg = structuralCfgOf(ir, ir.functionOf(to));
      [counter, isBackEdge] = [program.register(to), cfg.position(from) >= cfg.position(to)];
    }
    return code.startOf(to);
  };
  return (registers, thread) => {
    target ??= prepare();
    if (isHeader) thread.machine.meter.beginRound(target.block);
    for (let i = 0; i < phis.length; i++) incoming[i] = registers[sources[i]];
    for (let i = 0; i < phis.length; i++) registers[phis[i]] = incoming[i];
    if (counter) registers[counter] = isBackEdge ? (registers[counter] as number) + 1 : 0;
    return target;
  };
}
