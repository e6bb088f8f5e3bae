import type { Block, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { idsForMessages } from "../../ir/numbering.js";
import { fail } from "../../spirv/diagnostic.js";
import { isMerge } from "../../spirv/opcodes.js";
import { Merge } from "../../spirv/operand-names.js";
import { printable } from "../../spirv/strings.js";
import { badArgument, modulePass } from "../pass.js";
import { interposeBlock, predecessorsOf } from "../rewrite/blocks.js";
import { boundaryOf } from "./boundary.js";
import { extract } from "./extract.js";
import { planFor } from "./plan.js";
import { Refusal, type Region, regionBetween, regionOfBlocks } from "./region.js";
import { checkShape, isReentered } from "./shape.js";

export const outlineRegion = modulePass<readonly string[]>(
  {
    name: "outline-region",
    summary:
      "Move the single-entry, single-exit region between two blocks, given by id or name, into a new function. " +
      "An illegal region is refused.",
    argument: {
      syntax: "ENTRY:EXIT",
      required: true,
      example: "12:15",
      parse(text = "") {
        const ends = text.split(":").map((end) => end.replace(/^%/, ""));
        return ends.length === 2 && !ends.includes("") ? ends : badArgument("two block ids or names, as ENTRY:EXIT");
      },
    },
  },
  (ir, { argument }) => {
    const [entry, exit] = argument.map((text) => findBlock(ir, text));
    const refusal = outlineBlocks(ir, entry, exit);
    if (!refusal) return;
    const ids = idsForMessages(ir);
    const mention = (inst: Inst): string => {
      const name = ir.names.of(inst);
      return name ? `%${ids[inst]} "${printable(name)}"` : `%${ids[inst]}`;
    };
    const { block, reason, mentioned } = refusal;
    const cause = `block ${mention(block)} ${reason}${mentioned ? ` ${mention(mentioned)}` : ""}`;
    fail("outline/illegal-region", `cannot outline from ${mention(entry)} to ${mention(exit)}: ${cause}`, {
      function: ids[ir.functionOf(block)],
      blocks: [ids[block]],
    });
  },
);

function findBlock(ir: Ir, text: string): Block {
  const isId = /^\d+$/.test(text);
  const found = ir
    .functions()
    .flatMap((fn) => ir.blocks(fn))
    .filter((block) =>
      isId ? ir.inputId(block) === Number(text) && ir.inputId(block) !== 0 : ir.names.of(block) === text,
    );
  if (found.length === 1) return found[0];
  const wanted = isId ? `the id %${text}` : `the name "${printable(text)}"`;
  if (found.length === 0) fail("outline/unknown-block", `cannot outline: no block has ${wanted}`);
  fail("outline/unknown-block", `cannot outline: ${found.length} blocks have ${wanted}; give an id instead`);
}

function outlineBlocks(ir: Ir, entry: Block, exit: Block): Refusal | undefined {
  const fn = ir.functionOf(entry);
  if (ir.functionOf(exit) !== fn) return new Refusal(exit, "is in another function than the entry", entry);
  if (!ir.isEditable(fn)) return new Refusal(entry, "is in a function with an instruction outside the grammar");
  const region = regionOfBlocks(ir, entry, exit);
  return checkShape(ir, region) ?? outlineAlone(ir, isReentered(ir, region) ? withPreheader(ir, region) : region);
}

/** Outlines one region of legal shape, unless one of its values or instructions stands in the way. */
export function outlineAlone(ir: Ir, region: Region): Refusal | undefined {
  const boundary = boundaryOf(ir, region);
  const plan = boundary instanceof Refusal ? boundary : planFor(ir, [boundary]);
  if (plan instanceof Refusal) return plan;
  extract(ir, plan);
  return undefined;
}

/** A function's first block cannot be a branch target (§2.16.1), so a region that begins a loop gets a block before it. */
function withPreheader(ir: Ir, { blocks, end }: Region): Region {
  const [header] = blocks;
  const inside = new Set(blocks.slice(0, -1));
  const entering = predecessorsOf(ir, header).filter((block) => !inside.has(block));
  const declarations = ir.uses.users(header).filter((user) => isMerge(ir.op(user)) && !inside.has(ir.blockOf(user)));
  const preheader = interposeBlock(ir, header, entering);
  for (const merge of declarations)
    ir.setOperand(merge, ir.operand(merge, Merge.MergeBlock) === header ? 0 : 1, preheader);
  return regionBetween(ir, ir.terminator(preheader), end);
}
