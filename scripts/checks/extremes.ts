// Runs the built optimizer on modules that are extreme in one way each, under caps on CPU time and memory.
// Each must end in a result, or in the diagnostic for the limit of SPIR-V that it exceeds.
// usage: node scripts/run.mjs scripts/checks/extremes.ts [SHAPE...]   (after npm run build; FLAGS replaces -O)
import { spawnSync } from "node:child_process";
import { ourCommand } from "../../bench/support/processes.js";
import { withPrelude } from "../../test/support/fixture.js";
import { checkEach } from "./support.js";

const CPU_SECONDS = 20;
const DATA_KILOBYTES = 2 << 20;
const DEPTH = 20_000;

/** Lines for 1 to `count`, each given its number and the one before. */
function chain(count: number, line: (next: number, previous: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index + 1, index)).join("\n");
}

/** Copies a value of the type `%t<last>` through a local variable to a private one. */
function usingType(declarations: string, last: number): string {
  return `%t0 = OpTypeVector %uint 2
    ${declarations}
    %local = OpTypePointer Function %t${last}
    %private = OpTypePointer Private %t${last}
    %null = OpConstantNull %t${last}
    %kept = OpVariable %private Private
    %variable = OpVariable %local Function %null
    %value = OpLoad %t${last} %variable
    OpStore %kept %value`;
}

function calls(count: number, body: (previous: number) => string): string {
  const fn = (index: number, code: string): string =>
    `%f${index} = OpFunction %void None %voidfn\n%l${index} = OpLabel\n${code}\nOpReturn\nOpFunctionEnd`;
  const leaf = fn(0, "%p = OpAccessChain %pword %buffer %u0 %u0\n%old = OpAtomicIIncrement %uint %p %u1 %u0");
  return `%r = OpFunctionCall %void %f${count}\n; functions:\n${leaf}\n${chain(count, (i, p) => fn(i, body(p)))}`;
}

const SHAPES: Readonly<Record<string, () => string>> = {
  "nested-arrays": () =>
    usingType(
      chain(DEPTH, (i, p) => `%t${i} = OpTypeArray %t${p} %u1`),
      DEPTH,
    ),
  "nested-structs": () =>
    usingType(
      chain(DEPTH, (i, p) => `%t${i} = OpTypeStruct %t${p}`),
      DEPTH,
    ),
  "doubling-structs": () =>
    usingType(
      chain(200, (i, p) => `%t${i} = OpTypeStruct %t${p} %t${p}`),
      200,
    ),
  "doubling-arrays": () =>
    usingType(
      chain(200, (i, p) => `%t${i} = OpTypeArray %t${p} %u2`),
      200,
    ),
  "long-array": () => usingType("%length = OpConstant %uint 2000000000\n%t1 = OpTypeArray %t0 %length", 1),
  "nested-constants": () => `%t0 = OpTypeVector %uint 2\n%k0 = OpConstantNull %t0
    ${chain(DEPTH, (i, p) => `%t${i} = OpTypeArray %t${p} %u2\n%k${i} = OpConstantComposite %t${i} %k${p} %k${p}`)}
    %e${DEPTH} = OpCopyObject %t${DEPTH} %k${DEPTH}
    ${chain(DEPTH, (i, p) => `%e${DEPTH - i} = OpCompositeExtract %t${DEPTH - i} %e${DEPTH - p} 1`)}
    %word = OpCompositeExtract %uint %e0 0\nOpStore %out %word`,
  "nested-pointers": () =>
    `%t0 = OpTypeVector %uint 2\n${chain(DEPTH, (i, p) => `%t${i} = OpTypePointer Private %t${p}`)}`,
  "spec-constant-chain": () => `%k0 = OpSpecConstant %uint 1
    ${chain(DEPTH, (i, p) => `%k${i} = OpSpecConstantOp %uint IAdd %k${p} %k${p}`)}
    ${usingType(`%t1 = OpTypeArray %t0 %k${DEPTH}`, 1)}\nOpStore %out %k${DEPTH}`,
  "value-chain": () => `%v0 = OpCopyObject %uint %x
    ${chain(DEPTH, (i, p) => `%v${i} = ${i % 2 ? "OpIMul" : "OpBitwiseXor"} %uint %v${p} %v${p >> 1}`)}\nOpStore %out %v${DEPTH}`,
  "pointer-chain": () => `%v0 = OpAccessChain %pword %out
    ${chain(DEPTH, (i, p) => `%v${i} = ${i % 2 ? "OpCopyObject" : "OpAccessChain"} %pword %v${p}\nOpStore %v${i} %x`)}`,
  "block-chain": () => chain(DEPTH, (i) => `OpBranch %b${i}\n%b${i} = OpLabel\nOpStore %out %x`),
  "nested-selections": () =>
    `${chain(DEPTH, (i) => `OpSelectionMerge %m${i} None\nOpBranchConditional %c %b${i} %m${i}\n%b${i} = OpLabel`)}
    ${chain(DEPTH, (_, p) => `OpBranch %m${DEPTH - p}\n%m${DEPTH - p} = OpLabel`)}`,
  "call-chain": () => calls(DEPTH, (p) => `%c${p} = OpFunctionCall %void %f${p}`),
  "doubling-calls": () =>
    calls(60, (p) => `%c${p} = OpFunctionCall %void %f${p}\n%d${p} = OpFunctionCall %void %f${p}`),
  "endless-unrolling": () => `%many = OpConstant %uint 4000000000
    OpBranch %head\n%head = OpLabel\n%i = OpPhi %uint %u0 %entry %next %body\n%more = OpULessThan %bool %i %many
    OpLoopMerge %done %body Unroll\nOpBranchConditional %more %body %done
    %body = OpLabel\nOpStore %out %i\n%next = OpIAdd %uint %i %u1\nOpBranch %head\n%done = OpLabel`,
};

const REFUSALS: Readonly<Record<string, string>> = {
  "nested-structs": "limit/struct-depth",
  "nested-selections": "limit/nesting-depth",
};

const capped = `ulimit -t ${CPU_SECONDS}; ulimit -d ${DATA_KILOBYTES}; exec "$@" > /dev/null`;
const command = [...ourCommand("spirv-ts-opt"), "--target-env=vulkan1.1", ...(process.env.FLAGS ?? "-O").split(" ")];
checkEach(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHAPES), (name) => {
  const input = withPrelude("compute", SHAPES[name]());
  const { signal, status, stderr } = spawnSync("bash", ["-c", capped, "bash", ...command], { input, encoding: "utf8" });
  const [complaint] = stderr.split("\n");
  if (signal) throw new Error(`stopped by ${signal} at a cap`);
  const isExpected = name in REFUSALS ? status === 1 && complaint.includes(`[${REFUSALS[name]}]`) : status === 0;
  if (!isExpected) throw new Error(status === 0 ? "it was not refused" : complaint.slice(0, 300));
  console.log(`${name}: ${status === 0 ? "optimized" : complaint.slice(0, 150)}`);
});
