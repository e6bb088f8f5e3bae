// One way to get each diagnostic code that no other test of the library expects by name.
import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdirSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { assemble, disassemble, optimize, validate } from "../../src/api.js";
import { diagnosticsOf } from "../../src/cli/messages.js";
import { stopServers } from "../../src/cli/resident/control.js";
import { bellOf, privateFolder } from "../../src/cli/resident/endpoint.js";
import { decode } from "../../src/format/decode.js";
import { encode } from "../../src/format/encode.js";
import { comparePipelines, loadModule, optimizeStages, Specializer, search, validateIr } from "../../src/index.js";
import { checkInputSpec } from "../../src/interpret/input-spec.js";
import { NONE, Section } from "../../src/ir/handles.js";
import { dotToSvg } from "../../src/lab/graph/svg.js";
import { type Diagnostic, SpirvError } from "../../src/spirv/diagnostic.js";
import { Op } from "../../src/spirv/enums.js";
import { BRANCHING_SHADER, wordsOf } from "../support/modules.js";
import { snippetText } from "../support/snippets/snippet.js";
import { WRONG_PASSES } from "../support/wrong-passes.js";
import { snippet } from "../validate/cases/case.js";

const text = (lines: string, env = "spv1.6") => snippetText(lines, env);
const EMPTY = text("");
const HEADER = [0x07230203, 0x10000, 0, 9, 0];
const binary = (...words: number[]) => new Uint8Array(Uint32Array.of(...HEADER, ...words).buffer);
const faultsOf = (module: string | Uint8Array, options = {}) => validate(module, options).diagnostics;
const reading = (location: string) => text(`stage Fragment; %x = OpLoad %float %var_Input_float; ${location}`);
const LOOP = `OpBranch %head; %head = OpLabel; OpLoopMerge %exit %head None; OpBranchConditional %some_bool %head %exit
  %exit = OpLabel`;
const CALL = "%c = OpFunctionCall %void %f; functions; %f = OpFunction %void None %action; %l = OpLabel";

/** The warnings of a run of the optimizer. */
function run(module: string, flags: string, options = {}): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  optimize(module, { flags: flags.split(" "), onWarning: (warning) => warnings.push(warning), ...options });
  return warnings;
}

function withLongInstruction(): void {
  const ir = loadModule(text("%x = OpCopyObject %uint %uint_1"));
  ir.append(Section.Globals, ir.create(Op.TypeStruct, NONE, new Array(0xffff).fill(ir.types.int(32, false))));
  encode(ir);
}

function withReturnInBlock(): Diagnostic[] {
  const ir = loadModule(EMPTY);
  ir.prepend(ir.entryBlock(ir.functions()[0]), ir.create(Op.Return, NONE, []));
  return validateIr(ir);
}

/** Structs of the greatest length, whose members all have a type with a long name. */
function withEndlessText(): void {
  const start = wordsOf(assemble(`OpName %1 "${"n".repeat(255)}"\n%1 = OpTypeBool`));
  const words = new Uint32Array(start.length + 26 * 0xffff).fill(1);
  words.set(start);
  words[3] = 99;
  for (let i = 0; i < 26; i++) words.set([0xffff0000 | Op.TypeStruct, 2 + i], start.length + i * 0xffff);
  disassemble(words);
}

/** A stand-in for a resident process that holds its pipe open and never reads it. */
async function withDeafServer(): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), "spirv-ts-test-"));
  vi.stubEnv("TMPDIR", root);
  const endpoint = join(privateFolder(), "deaf");
  mkdirSync(endpoint, { recursive: true, mode: 0o700 });
  execFileSync("mkfifo", [bellOf(endpoint)]);
  const reader = openSync(bellOf(endpoint), constants.O_RDONLY | constants.O_NONBLOCK);
  let now = Date.now();
  vi.spyOn(Date, "now").mockImplementation(() => (now += 1000));
  onTestFinished(() => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    closeSync(reader);
    rmSync(root, { recursive: true });
  });
  await stopServers();
}

/** Each throws or returns its diagnostics. */
const ROWS: [code: string, produce: () => unknown][] = [
  ["assembly/number", () => assemble("%1 = OpConstant %2 1")],
  ["assembly/opcode", () => assemble("OpUnknown(")],
  ["assembly/operand", () => assemble("OpCapability")],
  ["assembly/result", () => assemble("OpTypeVoid")],
  ["assembly/string", () => assemble('OpExtension "open')],
  ["binary/empty", () => decode(new Uint8Array())],
  ["binary/magic", () => decode(new Uint8Array(20))],
  ["binary/truncated", () => faultsOf(binary(0x20011))],
  ["binary/word-count", () => faultsOf(binary(0x11))],
  ["hex/token", () => faultsOf("0x07230203, 0x00010000, 0xg")],
  ["input/empty", () => faultsOf("")],
  ["input/not-spirv", () => faultsOf("#version 450")],
  ["id/bound", () => faultsOf(binary(0x20013, 9))],
  ["id/duplicate", () => faultsOf(binary(0x20013, 1, 0x20014, 1))],
  ["operand/malformed", () => faultsOf(binary(0x10011))],
  ["operand/unknown", () => faultsOf(binary(0x20011, 999))],
  ["layout/function-end", () => faultsOf(`${EMPTY}\nOpFunctionEnd`)],
  ["layout/outside-function", () => faultsOf(`${EMPTY}\nOpReturn`)],
  ["layout/outside-block", () => faultsOf(text("OpReturn"))],
  ["layout/parameter", () => faultsOf(text("%p = OpFunctionParameter %uint"))],
  ["layout/terminator", () => faultsOf(text("%next = OpLabel"))],
  ["layout/in-block", withReturnInBlock],
  ["entry-point/missing", () => faultsOf("OpCapability Shader\nOpMemoryModel Logical GLSL450")],
  ["module/addressing-model", () => faultsOf(EMPTY, { targetEnv: "opencl2.2" })],
  [
    "module/handle-width",
    () => faultsOf(text("+BindlessTextureNV").replace("OpEntry", "OpSamplerImageAddressingModeNV 8\n$&")),
  ],
  [
    "cfg/back-edge-exit",
    () =>
      faultsOf(
        snippet(
          "",
          "",
          `OpSelectionMerge %other None; OpBranchConditional %c %head %other; head: OpLoopMerge %exit %next None; OpBranch %next;
          next: OpBranchConditional %c %head %other; exit: OpBranch %other; other:`,
        ).text,
      ),
  ],
  [
    "limit/access-chain-indexes",
    () => faultsOf(text("%x = OpLoad %int %in_Uniform_int"), { limits: { accessChainIndexes: 0 } }),
  ],
  ["limit/instruction-length", withLongInstruction],
  ["limit/input-size", () => faultsOf(new Uint8Array(401 << 20))],
  ["limit/text-size", withEndlessText],
  ["limit/pipeline", () => run(EMPTY, `${"--repeat=1000 ".repeat(4)}--ccp${" --end".repeat(4)}`)],
  [
    "limit/inlining",
    () =>
      run(
        text(`${CALL}; ${"OpNop;".repeat(99)} OpReturn; OpFunctionEnd`),
        "--inline-entry-points-exhaustive --max-id-bound=20",
      ),
  ],
  ["outline/unknown-block", () => run(EMPTY, "--outline-region=%90:%91")],
  [
    "outline/illegal-region",
    () => run(text(LOOP).replaceAll("%head", "%90").replaceAll("%exit", "%91"), "--outline-region=%91:%90"),
  ],
  [
    "pass/invalid-opcode",
    () => run(text("stage Vertex; %d = OpDPdx %float %float_1"), "--skip-validation --replace-invalid-opcode"),
  ],
  [
    "pass/spec-constant-value",
    () => run(text("OpDecorate %spec_int SpecId 1"), "--set-spec-const-default-value=1:one"),
  ],
  ["pass/struct-packing", () => run(EMPTY, "--struct-packing=Absent:std140")],
  [
    "pipeline/invalid-after-pass",
    () => run(text(LOOP), "--drop-merges --validate-after-all", { passes: WRONG_PASSES }),
  ],
  [
    "pipeline/invalid-specialization",
    () =>
      run(
        text("OpDecorate %spec_int SpecId 1; without LocalSize; mode LocalSizeId %spec_int %int_1 %int_1"),
        "--set-spec-const-default-value=1:0 --freeze-spec-const",
      ),
  ],
  [
    "pipeline/still-illegal",
    () =>
      run(
        text(`stage Fragment; +ImageGatherExtended; %o = OpLoad %int2 %in_Uniform_int2; OpDecorate %var_Output_float4 Location 0
          %i = OpLoad %sampled_2D %var_UniformConstant_sampled_2D
          %t = OpImageSampleImplicitLod %float4 %i %null_float2 Offset %o; OpStore %var_Output_float4 %t`),
        "--target-env=vulkan1.3 --before-hlsl-legalization --legalize-hlsl",
      ),
  ],
  [
    "verify/not-checked",
    () =>
      run(
        text(
          "%unused = OpIAdd %int %int_1 %int_1; %r = OpReadClockKHR %ulong %uint_3; OpStore %in_StorageBuffer_ulong %r",
        ),
        "-O --verify-after-all",
      ),
  ],
  ["stages/order", () => optimizeStages([EMPTY, EMPTY])],
  ["stages/mismatch", () => optimizeStages([text("stage Vertex"), reading("OpDecorate %var_Input_float Location 0")])],
  ["stages/unsupported", () => optimizeStages([text("stage Vertex"), reading("")])],
  ["inputs/invalid", () => checkInputSpec(3)],
  ["graph/layout", () => dotToSvg("digraph {")],
  ["internal/error", () => diagnosticsOf(new TypeError("a defect"))],
  ["io/server", withDeafServer],
  ["usage/argument", () => run(EMPTY, "--max-id-bound=many")],
  ["usage/compare", () => comparePipelines([{ name: "a", bytes: BRANCHING_SHADER }], [])],
  ["usage/group", () => run(EMPTY, "--repeat=2 --ccp")],
  [
    "usage/library-version",
    () => run(EMPTY, "--throw-up", { passes: [{ ...WRONG_PASSES[2], libraryVersion: "0.0.0" }] }),
  ],
  ["usage/option", () => faultsOf(EMPTY, { target: "spv1.6" })],
  ["usage/search", () => search([{ name: "a", bytes: BRANCHING_SHADER }], { holdOut: 2 })],
  ["usage/spec-constant", () => new Specializer(EMPTY).variant({ absent: 1 })],
  ["usage/target-env", () => faultsOf(EMPTY, { targetEnv: "vulkan9" })],
  ["usage/unknown-flag", () => run(EMPTY, "--nothing")],
  ["usage/unknown-pass", () => run(EMPTY, "--skip-pass=nothing")],
];

test.each(ROWS)("%s", async (code, produce) => {
  const diagnostics = await (async () => produce())().catch((error) => {
    if (error instanceof SpirvError) return error.diagnostics;
    throw error;
  });
  expect((diagnostics as Diagnostic[]).map((diagnostic) => diagnostic.code)).toContain(code);
});
