import fc from "fast-check";
import { addFunction, Builder } from "../../src/ir/builder.js";
import { NONE } from "../../src/ir/handles.js";
import { Ir } from "../../src/ir/ir.js";
import { Op } from "../../src/spirv/enums.js";

export interface Node {
  targets: number[];
  /** A merge block, and perhaps a continue target. */
  declares: number[];
}

/** Any graph at all: self-branches, endless loops, unreachable cycles, merge instructions that make no sense. */
export const graphs = fc.integer({ min: 1, max: 12 }).chain((size) => {
  const indices = (maxLength: number) => fc.array(fc.nat(size - 1), { maxLength });
  return fc.array(fc.record({ targets: indices(3), declares: indices(2) }), { minLength: size, maxLength: size });
});

export function functionOf(nodes: readonly Node[]) {
  const ir = new Ir();
  const fn = addFunction(ir, ir.types.void(), []);
  const blocks = nodes.map(() => ir.append(fn, ir.createBlock()));
  nodes.forEach(({ targets, declares }, index) => {
    const builder = Builder.atEnd(ir, blocks[index]);
    const [first, ...rest] = targets.map((target) => blocks[target]);
    if (declares.length === 1) builder.selectionMerge(blocks[declares[0]]);
    if (declares.length === 2) builder.loopMerge(blocks[declares[0]], blocks[declares[1]]);
    if (!first) builder.return();
    else if (rest.length === 0) builder.branch(first);
    else if (rest.length === 1) builder.branchIf(ir.constants.bool(true), first, rest[0]);
    else builder.emit(Op.Switch, NONE, [ir.constants.uint(0), first, ...rest.flatMap((block, i) => [i, block])]);
  });
  return { ir, fn, blocks };
}

/** What can be reached from the roots without passing through `avoided`. */
export function reach<T>(roots: readonly T[], next: (node: T) => readonly T[], avoided?: T): Set<T> {
  const seen = new Set(roots.filter((root) => root !== avoided));
  for (const node of seen) for (const each of next(node)) if (each !== avoided) seen.add(each);
  return seen;
}
