import { cfgOf, structuralCfgOf } from "../../analysis/cfg.js";
import { type Construct, constructsOf } from "../../analysis/constructs.js";
import {
  dominatorsOf,
  postDominatorsOf,
  structuralDominatorsOf,
  structuralPostDominatorsOf,
} from "../../analysis/dominators.js";
import { instructionPrinter } from "../../format/instruction-printer.js";
import { entryPoints } from "../../ir/entry-points.js";
import { type Block, type Fn, type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { idsForMessages } from "../../ir/numbering.js";
import { Op } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { OpSwitch } from "../../spirv/operand-names.js";
import type { FunctionGraph, GraphBlock, Region } from "./model.js";
import { type LineFilter, sourceTextFilter } from "./source-text.js";

/** In the order of `TREES`. */
const TREE_ANALYSES = [dominatorsOf, postDominatorsOf, structuralDominatorsOf, structuralPostDominatorsOf];

/** Lines of assembly, each kept once however many versions of a module have it. */
export class LineTable {
  readonly lines: string[] = [];
  private readonly indexes = new Map<string, number>();

  add(line: string): number {
    let index = this.indexes.get(line);
    if (index === undefined) {
      index = this.lines.push(line) - 1;
      this.indexes.set(line, index);
    }
    return index;
  }
}

/** Turns a module, valid or not, into plain data for drawing. Make a new one after an edit. */
export class ModuleDescriber {
  private readonly ids: Uint32Array;
  private readonly print: (inst: Inst) => string;
  private readonly entryNames: ReadonlyMap<Fn, string>;

  constructor(
    private readonly ir: Ir,
    private readonly table: LineTable,
    private readonly filter: LineFilter = sourceTextFilter(ir),
  ) {
    this.ids = idsForMessages(ir);
    this.print = instructionPrinter(ir);
    this.entryNames = new Map(entryPoints(ir).map(({ fn, name }) => [fn, name]));
  }

  /** All that lies outside the functions, in the form of a function with id 0 and no blocks. */
  declarations(): FunctionGraph {
    const insts: Inst[][] = [];
    for (let section = Section.Capabilities; section < Section.Hidden; section++) {
      if (section !== Section.Functions) insts.push(this.ir.children(section));
    }
    return { id: 0, name: "declarations", head: this.code(insts.flat()), blocks: [], regions: [] };
  }

  function(fn: Fn): FunctionGraph {
    const { ir, ids } = this;
    const name = ir.names.shown(fn) ?? this.entryNames.get(fn);
    const outline = { id: ids[fn], name: name || `%${ids[fn]}`, head: this.code([fn, ...ir.parameters(fn)]) };
    if (!ir.entryBlock(fn)) return { ...outline, blocks: [], regions: [] };

    const [cfg, structural] = [cfgOf(ir, fn), structuralCfgOf(ir, fn)];
    const trees = TREE_ANALYSES.map((treeOf) => treeOf(ir, fn));
    const { regions, regionOf } = this.regions(fn);
    let nextPosition = structural.order.length;
    const blocks = cfg.blocks.map((block) => ({
      id: ids[block],
      name: [`%${ids[block]}`, ir.names.shown(block)].join(" ").trim(),
      code: this.code([block, ...ir.children(block)]),
      terminator: opName(ir.op(ir.terminator(block))),
      branches: this.branches(block, cfg.successors(block)),
      merge: ids[ir.flow.mergeBlock(block)],
      continueTarget: ids[ir.flow.continueTarget(block)],
      isReachable: cfg.isReachable(block),
      position: structural.isReachable(block) ? structural.position(block) : nextPosition++,
      region: regionOf(block),
      parents: trees.map((tree) => ids[tree.parent(block)]),
    }));
    return { ...outline, blocks, regions };
  }

  private code(insts: readonly Inst[]): number[] {
    return insts.map((inst) => this.table.add(this.filter(this.ir, inst, this.print(inst))));
  }

  private branches(block: Block, successors: readonly Block[]): GraphBlock["branches"] {
    const { ir, ids } = this;
    const branch = ir.terminator(block);
    const isConditional = ir.op(branch) === Op.BranchConditional && successors.length === 2;
    return successors.map((target, index) => {
      if (isConditional) return { to: ids[target], label: index === 0 ? "T" : "F" };
      const isDefault = ir.op(branch) === Op.Switch && target === ir.operand(branch, OpSwitch.Default);
      return isDefault ? { to: ids[target], label: "default" } : { to: ids[target] };
    });
  }

  private regions(fn: Fn): { regions: Region[]; regionOf: (block: Block) => number } {
    const constructs = constructsOf(this.ir, fn);
    const regions: Region[] = [];
    const indexes = new Map<Construct | undefined, number>();
    const hasContinueRegion = ({ continueTarget, header }: Construct): boolean =>
      continueTarget !== 0 && continueTarget !== header;
    // A continue construct's region directly follows its loop's.
    const indexWithin = (construct: Construct | undefined, continued: Construct | undefined): number =>
      (indexes.get(construct) ?? -1) + (construct && construct === continued && hasContinueRegion(construct) ? 1 : 0);
    for (const construct of constructs.all) {
      const kind = construct.continueTarget ? "loop" : construct.isSwitch ? "switch" : "selection";
      const parent = indexWithin(construct.parent, construct.withinContinueOf);
      const index = regions.push({ kind, entry: this.ids[construct.header], parent }) - 1;
      indexes.set(construct, index);
      if (!hasContinueRegion(construct)) continue;
      regions.push({ kind: "continue", entry: this.ids[construct.continueTarget], parent: index });
    }
    return { regions, regionOf: (block) => indexWithin(constructs.of(block), constructs.continueConstructOf(block)) };
  }
}
