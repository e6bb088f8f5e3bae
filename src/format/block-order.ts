import { Op } from "../spirv/enums.js";
import { isMerge } from "../spirv/opcodes.js";
import type { InstructionWords } from "./instruction-text.js";

/** The targets of a branch. A switch's literals take one word or two, whichever leaves labels between them. */
export function branchTargets({ op, operands }: InstructionWords, isLabel: (id: number) => boolean): number[] {
  if (op === Op.Branch) return [...operands];
  if (op === Op.BranchConditional) return [...operands.subarray(1, 3)];
  if (op !== Op.Switch) return [];
  const every = (stride: number): number[] => [...operands.filter((_, index) => index % stride === 1)];
  return operands.length % 2 === 0 && every(2).every(isLabel) ? every(2) : every(3);
}

/** The instructions of a module with each function's blocks in structured order, and unreachable ones last. */
export function withStructuredBlockOrder<Item extends InstructionWords>(instructions: readonly Item[]): Item[] {
  const result: Item[][] = [];
  let blocks: Item[][] = [];
  for (const instruction of instructions) {
    if (instruction.op === Op.Label) blocks.push([]);
    else if (instruction.op === Op.FunctionEnd || instruction.op === Op.Function) {
      result.push(structuredOrder(blocks).flat());
      blocks = [];
    }
    if (blocks.length > 0) blocks[blocks.length - 1].push(instruction);
    else result.push([instruction]);
  }
  return [...result, ...blocks].flat();
}

/** Reverse postorder of a search that takes merge blocks first, so that each comes after its whole construct. */
function structuredOrder<Item extends InstructionWords>(blocks: readonly Item[][]): Item[][] {
  const byLabel = new Map(blocks.map((block) => [block[0].result, block]));
  const isLabel = (id: number): boolean => byLabel.has(id);
  const successorsOf = (block: readonly Item[]): number[] => {
    const merge = block.find(({ op }) => isMerge(op));
    const declared = merge ? [...merge.operands.subarray(0, merge.op === Op.LoopMerge ? 2 : 1)] : [];
    return [...block.flatMap((each) => branchTargets(each, isLabel)), ...declared.reverse()];
  };
  const seen = new Set(blocks.slice(0, 1));
  const open = [...seen].map((block) => ({ block, waiting: successorsOf(block) }));
  const postorder: Item[][] = [];
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const label = top.waiting.pop();
    const next = label === undefined ? undefined : byLabel.get(label);
    if (label === undefined) {
      postorder.push(top.block);
      open.pop();
    } else if (next && !seen.has(next)) {
      seen.add(next);
      open.push({ block: next, waiting: successorsOf(next) });
    }
  }
  return [...postorder.reverse(), ...blocks.filter((block) => !seen.has(block))];
}
