import { assemble } from "../../../src/format/assemble.js";
import { Capability, OperandKind } from "../../../src/spirv/enums.js";
import { enumerantName, enumerants, type GrammarEntry, instructions } from "../../../src/spirv/grammar.js";
import { targetEnv } from "../../../src/spirv/target-env.js";
import { Version } from "../../../src/spirv/version.js";
import { declarationOf } from "./declarations.js";

/** The modes that an entry point of each execution model cannot do without. */
const NEEDED_MODES: Readonly<Record<string, readonly string[]>> = {
  Fragment: ["OriginUpperLeft"],
  GLCompute: ["LocalSize 2 2 1"],
  TaskEXT: ["LocalSize 2 2 1"],
  TaskNV: ["LocalSize 2 2 1"],
  MeshNV: ["LocalSize 2 2 1"],
  MeshEXT: ["LocalSize 2 2 1", "OutputVertices 3", "OutputPrimitivesEXT 4", "OutputTrianglesEXT"],
  Geometry: ["InputPoints", "OutputPoints"],
};

const ENUMERANT_KINDS = [
  OperandKind.ExecutionModel,
  OperandKind.ExecutionMode,
  OperandKind.StorageClass,
  OperandKind.Decoration,
  OperandKind.BuiltIn,
  OperandKind.ImageOperands,
  OperandKind.MemoryAccess,
  OperandKind.GroupOperation,
  OperandKind.Dim,
  OperandKind.ImageFormat,
];

/** The sections of a module, each with a test for the lines that go there. The rest are the body of `%main`. */
const SECTIONS = {
  capabilities: /^OpCapability/,
  extensions: /^OpExtension/,
  imports: /= OpExtInstImport/,
  entries: /^OpEntryPoint/,
  modes: /^OpExecutionMode/,
  strings: /= OpString/,
  annotations: /^Op(Group)?(Member)?Decorate|OpDecorationGroup/,
  locals: /= Op(Untyped)?Variable\w* \S+ Function/,
  globals: /^global |^(\S+ = )?Op(Type|Constant|SpecConstant|Undef|Variable |UntypedVariableKHR|Asm(Target)?INTEL)/,
};

/**
 * Grows a few instructions, separated by semicolons, into a module. They may come in any order, and leave out whatever
 * `declarationOf` can tell from its name. Capabilities and extensions are added from the grammar. Besides instructions:
 * - `stage Fragment` chooses the execution model of `%main`, which is otherwise GLCompute;
 * - `mode X` is short for `OpExecutionMode %main X`, and `+X` for `OpCapability X`;
 * - `without X` drops the generated lines that contain X, and `unlisted %x` keeps a variable off the interface;
 * - `global` before an instruction puts it among the types and constants;
 * - `functions` ends the body of `%main`; what follows comes after it.
 */
export function snippetText(snippet: string, env: string): string {
  const written = split(snippet);
  const directives = (keyword: string): string[] =>
    written.filter((line) => line.startsWith(keyword)).map((line) => line.slice(keyword.length));
  const stage = directives("stage ")[0] ?? "GLCompute";
  const version = targetEnv(env).spirvVersion;
  const isKept = (line: string): boolean =>
    written.includes(line) || !directives("without ").some((text) => `${line} `.includes(`${text} `));
  const lines = withDeclarations([
    "%action = OpTypeFunction %void",
    ...(NEEDED_MODES[stage] ?? []).map((mode) => `OpExecutionMode %main ${mode}`).filter(isKept),
    ...directives("mode ").map((mode) => `OpExecutionMode${mode.includes("%") ? "Id" : ""} %main ${mode}`),
    ...directives("+").map((capability) => `OpCapability ${capability}`),
    ...written.filter((line) => /^(Op|%|global |functions$)/.test(line)),
  ]);
  const isKernel = stage === "Kernel";
  const needs = [
    ...requirements([stage, ...lines], isKernel, version),
    ...lines.filter((line) => /^Op(Capab|Extens)/.test(line)),
  ];
  const features = [...new Set(needs)].filter(isKept);
  const section = (name: keyof typeof SECTIONS): string[] =>
    lines.filter((line) => sectionOf(line) === name && (name !== "annotations" || isKept(line))).map(unmarked);
  const listed = section("globals")
    .filter(
      (line) => /Variable/.test(line.split(" ")[2] ?? "") && (version >= Version.V1_4 || / (In|Out)put\b/.test(line)),
    )
    .map((line) => line.split(" ")[0])
    .filter((name) => !directives("unlisted ").includes(name));
  const code = lines.filter((line) => sectionOf(line) === undefined);
  const end = code.includes("functions") ? code.indexOf("functions") : code.length;
  const isTerminated = /^Op(Kill|Terminate(Invocation|RayKHR)|IgnoreIntersectionKHR|EmitMeshTasksEXT)/.test(
    code[end - 1] ?? "",
  );
  const addressing = features.includes("OpCapability PhysicalStorageBufferAddresses")
    ? "PhysicalStorageBuffer64"
    : "Logical";
  const model = features.includes("OpCapability VulkanMemoryModel") ? "Vulkan" : "GLSL450";
  return [
    ...features.sort(),
    ...section("imports"),
    isKernel ? "OpMemoryModel Physical64 OpenCL" : `OpMemoryModel ${addressing} ${model}`,
    `OpEntryPoint ${stage} %main "main" ${listed.join(" ")}`,
    ...(["entries", "modes", "strings", "annotations", "globals"] as const).flatMap(section),
    "%main = OpFunction %void None %action",
    "%entry = OpLabel",
    ...section("locals"),
    ...code.slice(0, end),
    isTerminated ? "" : "OpReturn",
    "OpFunctionEnd",
    ...code.slice(end + 1),
  ].join("\n");
}

export function assembleSnippet(snippet: string, env: string): Uint8Array {
  return assemble(snippetText(snippet, env), { targetEnv: env });
}

function split(text: string): string[] {
  return text.split(/[;\n]/).map((line) => line.trim());
}

function unmarked(line: string): string {
  return line.replace(/^global /, "");
}

function sectionOf(line: string): string | undefined {
  return Object.entries(SECTIONS).find(([, pattern]) => pattern.test(line))?.[0];
}

/** The lines, each preceded by the declarations that it needs and the snippet lacks. */
function withDeclarations(lines: readonly string[]): string[] {
  const defined = new Set(["%main", "%entry", ...lines.map((line) => unmarked(line).split(" ")[0])]);
  const result: string[] = [];
  const add = (line: string): void => {
    for (const name of line.match(/%[\w-]+/g) ?? []) {
      if (defined.has(name)) continue;
      defined.add(name);
      split(declarationOf(name.slice(1))).forEach(add);
    }
    result.push(line.replace(/(%\w+)_-/g, "$1_minus"));
  };
  lines.forEach(add);
  return result;
}

/** The capabilities and extensions that the opcodes and enumerants in some lines call for. */
function requirements(lines: readonly string[], isKernel: boolean, version: Version): string[] {
  const capabilities = new Set(isKernel ? [Capability.Kernel, Capability.Addresses] : [Capability.Shader]);
  const table = enumerants(OperandKind.Capability);
  const entries: GrammarEntry[] = [];
  for (const line of lines) {
    const words = line.split(/[ |]/);
    if (words[0] === "OpCapability") capabilities.add(table.byName(words[1])?.value ?? Capability.Shader);
    else for (const word of words) entries.push(...grammarEntries(word));
  }
  for (const entry of entries) {
    const choices = entry.capabilities.filter((each) => each !== (isKernel ? Capability.Shader : Capability.Kernel));
    const usable = choices.filter((each) => isKernel || each !== Capability.Addresses);
    if (usable.length > 0 && !usable.some((each) => capabilities.has(each))) capabilities.add(usable[0]);
  }
  for (const capability of capabilities) {
    const entry = table.get(capability);
    if (entry) entries.push(entry);
    for (const implied of entry?.capabilities ?? []) capabilities.add(implied);
  }
  return [
    ...[...capabilities].map((capability) => `OpCapability ${enumerantName(OperandKind.Capability, capability)}`),
    ...entries
      .flatMap((entry) => (entry.firstVersion > version ? entry.extensions.slice(0, 1) : []))
      .map((name) => `OpExtension "${name}"`),
  ];
}

function grammarEntries(word: string): GrammarEntry[] {
  if (word.startsWith("%")) return [];
  return [instructions, ...ENUMERANT_KINDS.map(enumerants)].flatMap((table) => table.byName(word) ?? []);
}
