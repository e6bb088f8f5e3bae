// Writes src/spirv/generated from Khronos's machine-readable grammar (SPIRV-Headers, include/spirv/unified1).
// usage: node scripts/generate-grammar.mjs GRAMMAR_DIR
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const directory = process.argv[2] ?? process.env.SPIRV_GRAMMAR;
if (!directory) {
  console.error("usage: node scripts/generate-grammar.mjs GRAMMAR_DIR");
  process.exit(1);
}
const load = (name) => JSON.parse(readFileSync(join(directory, `${name}.grammar.json`), "utf8"));
const core = load("spirv.core");

/** Import name, grammar file, and the enum to generate for its instructions. */
const EXTENDED_SETS = [
  ["GLSL.std.450", "glsl.std.450", "Glsl"],
  ["OpenCL.std", "opencl.std.100", "OpenCl"],
  ["DebugInfo", "debuginfo"],
  ["OpenCL.DebugInfo.100", "opencl.debuginfo.100"],
  ["NonSemantic.Shader.DebugInfo.", "nonsemantic.shader.debuginfo", "DebugOp"],
  ["NonSemantic.ClspvReflection.", "nonsemantic.clspvreflection", "ClspvReflection"],
  ["NonSemantic.VkspReflection", "nonsemantic.vkspreflection"],
  ["NonSemantic.Graph.DebugInfo.", "nonsemantic.graph.debuginfo", "GraphDebugOp"],
  ["NonSemantic.DebugPrintf", "nonsemantic.debugprintf"],
  ["NonSemantic.DebugBreak", "nonsemantic.debugbreak"],
  ["SPV_AMD_gcn_shader", "spv-amd-gcn-shader", "AmdGcn"],
  ["SPV_AMD_shader_ballot", "spv-amd-shader-ballot", "AmdBallot"],
  ["SPV_AMD_shader_explicit_vertex_parameter", "spv-amd-shader-explicit-vertex-parameter"],
  ["SPV_AMD_shader_trinary_minmax", "spv-amd-shader-trinary-minmax", "AmdMinMax"],
  ["TOSA.001000.1", "tosa.001000.1"],
  ["Arm.MotionEngine.100", "arm.motion-engine.100"],
  ["Arm.ExperimentalMLOperations.", "arm.experimental-ml-operations"],
].map(([name, file, enumName]) => ({ name, enumName, grammar: load(`extinst.${file}`) }));

// Extended sets reuse kind names with other meanings, so each set numbers its own after the core's.
const kinds = [{ kind: "Continuation", category: "Literal" }, ...core.operand_kinds];
const coreKinds = new Map(kinds.map((kind, index) => [kind.kind, index]));
const scopeOf = (grammar) => {
  const scope = new Map(coreKinds);
  for (const kind of grammar.operand_kinds ?? []) scope.set(kind.kind, kinds.push({ ...kind, scope }) - 1);
  return scope;
};
for (const set of EXTENDED_SETS) set.scope = scopeOf(set.grammar);

const capabilities = new Map(
  core.operand_kinds
    .find((kind) => kind.kind === "Capability")
    .enumerants.flatMap((entry) => [entry.enumerant, ...(entry.aliases ?? [])].map((name) => [name, entry.value])),
);
const operandName = (name = "") =>
  name
    .split(/,|\n/)[0]
    .replace(/['~<>|;:"\\]/g, "")
    .trim();
const operands = (list = [], scope) =>
  list
    .map((operand) => `${scope.get(operand.kind)}:${operand.quantifier ?? ""}:${operandName(operand.name)}`)
    .join(";");
const row = (entry, scope) =>
  [
    [entry.opname ?? entry.enumerant, ...(entry.aliases ?? [])].join(";"),
    operands(entry.operands ?? entry.parameters, scope),
    (entry.capabilities ?? []).map((name) => capabilities.get(name)).join(";"),
    (entry.extensions ?? []).join(";"),
    entry.version ?? "",
    entry.lastVersion ?? "",
    entry.class ?? "",
  ]
    .join("|")
    .replace(/\|+$/, "");
const numberOf = (entry) => Number(entry.opcode ?? entry.value);
const rows = (entries, scope) =>
  `\`\n${entries.map((entry) => `${numberOf(entry)}|${row(entry, scope)}`).join("\n")}\``;

function enumText(name, members) {
  const identifier = (member) => (/^\d/.test(member) ? `${name}${member}` : member);
  return `export enum ${name} {\n${members.map(([member, value]) => `  ${identifier(member)} = ${value},\n`).join("")}}\n`;
}
// Aliases come first, so that an enum's reverse mapping gives the main name.
const members = (entries, prefix = /^$/) =>
  entries.flatMap((entry) =>
    [...(entry.aliases ?? []), entry.opname ?? entry.enumerant].map((name) => [
      name.replace(prefix, ""),
      numberOf(entry),
    ]),
  );

const ONE_WORD_LITERALS = ["LiteralInteger", "LiteralFloat", "LiteralExtInstInteger", "LiteralSpecConstantOpInteger"];
const isOneWord = ({ kind, quantifier }) =>
  quantifier !== "*" &&
  (kind.startsWith("Id") ||
    ONE_WORD_LITERALS.includes(kind) ||
    kinds[coreKinds.get(kind)].enumerants?.every((entry) => !entry.parameters));
const memberName = ({ kind, name }) =>
  (operandName(name) || kind)
    .replace(/[^A-Za-z0-9]+(.?)/g, (_, next) => next.toUpperCase())
    .replace(/^./, (first) => first.toUpperCase());

/** Names the operands up to the first whose length varies: those after it have no fixed place. */
function operandEnum({ opname, operands: all = [] }) {
  const own = all.filter(({ kind }) => kind !== "IdResultType" && kind !== "IdResult");
  const varying = own.findIndex((operand) => !isOneWord(operand));
  const names = (varying < 0 ? own : own.slice(0, varying + 1)).map(memberName);
  const distinct = names.map((name, index) => (names.indexOf(name) < index ? `${name}${index}` : name));
  return names.length === 0 ? "" : `export enum ${opname} { ${distinct.join(", ")} }`;
}

const banner = `// Generated by scripts/generate-grammar.mjs. Do not edit.
// Source: the SPIR-V ${core.major_version}.${core.minor_version} revision ${core.revision} grammar in SPIRV-Headers, Copyright The Khronos Group Inc., MIT licence.
`;
const write = (name, parts) =>
  writeFileSync(new URL(`../src/spirv/generated/${name}`, import.meta.url), [banner, ...parts].join("\n"));

write("enums.ts", [
  enumText("Op", members(core.instructions, /^Op/)),
  enumText("OperandKind", [...coreKinds]),
  ...core.operand_kinds.filter((kind) => kind.enumerants).map((kind) => enumText(kind.kind, members(kind.enumerants))),
  ...EXTENDED_SETS.filter((set) => set.enumName).map((set) =>
    enumText(set.enumName, members(set.grammar.instructions)),
  ),
]);
write("operand-names.ts", [
  "// Where each operand of an instruction stands, in words after the result type and id.\n",
  ...core.instructions.map(operandEnum).filter(Boolean),
  "",
]);
write("tables.ts", [
  "// A row is: number|names|operands|capabilities|extensions|first version|last version|class",
  "// An operand is: kind:quantifier:name\n",
  `export const INSTRUCTION_ROWS: string = ${rows(core.instructions, coreKinds)};\n`,
  "/** Name, category and enumerant rows, indexed by OperandKind. */",
  "export const OPERAND_KINDS: readonly (readonly [string, string, string])[] = [",
  ...kinds.map(
    (kind) =>
      `["${kind.kind}", "${kind.category}", ${kind.enumerants ? rows(kind.enumerants, kind.scope ?? coreKinds) : '""'}],`,
  ),
  "];\n",
  "/** Import name (or its prefix, when a version follows) and instruction rows. */",
  "export const EXTENDED_SETS: readonly (readonly [string, string])[] = [",
  ...EXTENDED_SETS.map((set) => `["${set.name}", ${rows(set.grammar.instructions, set.scope)}],`),
  "];\n",
]);
