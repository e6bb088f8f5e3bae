import { rowSyntax } from "../src/cli/help.js";
import { passRow } from "../src/cli/opt-arguments.js";
import type { Pass } from "../src/passes/pass.js";
import { PASS_GROUPS } from "../src/passes/registry.js";
import { pipelineFlags } from "../src/pipeline/config-text.js";
import { RECIPES } from "../src/pipeline/recipes.js";

const INTRODUCTION = `# Passes

Every pass takes any valid module to a valid module, in any order. Those marked † exist to change what a module does,
its interface or the features that it needs, so verification and searches leave them out; the others keep its behaviour.
A pass that gives a guarantee, such as safety or a change of bindings, fails where it cannot do all of its work.

This page is generated from the pass registry by \`node scripts/run.mjs scripts/generate-pass-reference.ts\`.`;

/** The text of docs/passes.md. */
export function passReference(): string {
  const groups = PASS_GROUPS.map(({ title, passes }) =>
    [`## ${title}`, "", "| Flag | What it does |", "|---|---|", ...passes.map(tableRow)].join("\n"),
  );
  const recipes = RECIPES.map(({ flags, summary, pipeline }) =>
    [`### \`${flags[0]}\``, "", summary, "", "```", ...wrap(pipelineFlags(pipeline)), "```"].join("\n"),
  );
  return `${[INTRODUCTION, ...groups, "## Recipes", ...recipes].join("\n\n")}\n`;
}

function tableRow(pass: Pass): string {
  const { summary, changesMeaning } = pass;
  const syntax = rowSyntax(passRow(pass));
  const cells = [`\`${syntax}\`${changesMeaning ? " †" : ""}`, summary.replace(/(?<![\w`])--?[a-zO][\w-]*/g, "`$&`")];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function wrap(words: readonly string[]): string[] {
  return words.join(" ").match(/\S.{0,115}(?=\s|$)/g) ?? [];
}
