import { callGraphOf } from "../../analysis/call-graph.js";
import { entryPoints } from "../../ir/entry-points.js";
import { Section } from "../../ir/handles.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { OpDecorate } from "../../spirv/operand-names.js";
import { flattenDecorationGroups } from "../module/flatten-decorations.js";
import { globalVariablesUsedBy } from "../module/unused-interface.js";
import { modulePass } from "../pass.js";
import { parseWordPair } from "./arguments.js";
import { bindingOf, descriptorVariables, elementOf, setOf } from "./variables.js";

export const switchDescriptorSet = modulePass<readonly number[]>(
  {
    name: "switch-descriptorset",
    summary: "Moves every descriptor of one set to another.",
    changesMeaning: true,
    argument: {
      syntax: "FROM:TO",
      required: true,
      example: "0:1",
      // Here spirv-opt reads leading zeros as decimal.
      parse: (text = "") => parseWordPair(text.replace(/\b0+(?=\d)/g, ""), "FROM:TO, two descriptor set numbers"),
    },
  },
  (ir, { argument: [from, to] }) => {
    for (const inst of ir.children(Section.Annotations)) {
      const isSet = ir.op(inst) === Op.Decorate && ir.decorations.kindOf(inst) === Decoration.DescriptorSet;
      if (isSet && ir.literal(inst, OpDecorate.Decoration + 1) === from)
        ir.setLiteral(inst, OpDecorate.Decoration + 1, to);
    }
  },
);

export const resolveBindingConflicts = modulePass(
  {
    name: "resolve-binding-conflicts",
    summary:
      "Raises binding numbers until no two descriptors that one entry point uses share one. A sampler gives way " +
      "to an image.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => {
    const graph = callGraphOf(ir);
    const stages = entryPoints(ir).map((entry) => ({
      used: globalVariablesUsedBy(ir, graph.reachableFrom([entry.fn])),
      firstFreeBySet: new Map<number, number>(),
    }));
    const descriptors = descriptorVariables(ir).map((variable) => ({
      variable,
      set: setOf(ir, variable),
      binding: bindingOf(ir, variable),
      rank: Number(ir.op(elementOf(ir, ir.typeOf(variable))) === Op.TypeSampler),
    }));
    // Every entry point sees the descriptors in this one order, so a single sweep satisfies them all.
    descriptors.sort((a, b) => a.binding - b.binding || a.rank - b.rank);
    for (const { variable, set, binding } of descriptors) {
      const users = stages.filter((stage) => stage.used.has(variable));
      const free = users.reduce((most, stage) => Math.max(most, stage.firstFreeBySet.get(set) ?? 0), binding);
      for (const stage of users) stage.firstFreeBySet.set(set, free + 1);
      if (free === binding) continue;
      if (ir.operand(ir.decorations.find(variable, Decoration.Binding), OpDecorate.Target) !== variable)
        flattenDecorationGroups(ir);
      ir.setLiteral(ir.decorations.find(variable, Decoration.Binding), OpDecorate.Decoration + 1, free);
    }
  },
);
