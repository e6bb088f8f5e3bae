import { type InputSpec, run } from "../../src/interpret/index.js";
import { withPrelude } from "../support/fixture.js";

export const BUFFER = "set 0 binding 0";

/** A compute shader with this body: see test/support/preludes/compute.spvasm. */
export function compute(body: string, localSize = 1): string {
  const text = withPrelude("compute", body).replace("LocalSize 1 1 1", `LocalSize ${localSize} 1 1`);
  return `; Version: 1.3\n${text}`;
}

/** A compute shader whose body can use its invocation's index, %id, and %mine, which points to word 16 + %id. */
export function workgroup(size: number, body: string): string {
  const setUp = `
    OpDecorate %index BuiltIn LocalInvocationIndex
    %pinput = OpTypePointer Input %uint
    %index = OpVariable %pinput Input
    %id = OpLoad %uint %index
    %slot = OpIAdd %uint %id %u16
    %mine = OpAccessChain %pword %buffer %u0 %slot`;
  return compute(`${setUp}\n${body}`, size).replace('%main "main"', '%main "main" %index');
}

/** A shader of another stage. %a, %b and %c are the float inputs at locations 0 to 2, and %result is an output. */
export function stage(model: string, modes: readonly string[], body: string): string {
  const lines = body.split("\n").map((line) => line.trim());
  const kinds = [
    /^Op(Capability|Extension)/,
    /^Op(Member)?Decorate/,
    /= Op(Type|Constant|SpecConstant|Variable \S+ (?!Function))/,
  ];
  const [capabilities, decorations, globals] = kinds.map((kind) => lines.filter((line) => kind.test(line)).join("\n"));
  const names = model === "Fragment" || model === "Vertex" ? ["a", "b", "c"] : [];
  const own = [...globals.matchAll(/^(%\w+) = OpVariable \S+ (?:Input|Output)/gm)].map((match) => match[1]);
  return `; Version: 1.3
    OpCapability Shader
    ${capabilities}
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint ${model} %main "main" %result ${[...names.map((name) => `%in_${name}`), ...own].join(" ")}
    ${modes.map((mode) => `OpExecutionMode %main ${mode}`).join("\n")}
    ${names.map((name, location) => `OpDecorate %in_${name} Location ${location}`).join("\n")}
    OpDecorate %result Location 0
    ${decorations}
    %void = OpTypeVoid
    %voidfn = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %f0 = OpConstant %float 0
    %f1 = OpConstant %float 1
    %pin = OpTypePointer Input %float
    %pout = OpTypePointer Output %float
    ${names.map((name) => `%in_${name} = OpVariable %pin Input`).join("\n")}
    %result = OpVariable %pout Output
    ${globals}
    %main = OpFunction %void None %voidfn
    %entry = OpLabel
    ${names.map((name) => `%${name} = OpLoad %float %in_${name}`).join("\n")}
    ${lines.filter((line) => !kinds.some((kind) => kind.test(line))).join("\n")}
    OpReturn
    OpFunctionEnd`;
}

export function fragment(body: string): string {
  return stage("Fragment", ["OriginUpperLeft"], body);
}

/** The values of every output of a run that must finish. */
export function outputsOf(module: string, values: InputSpec["values"] = {}, rest: InputSpec = {}) {
  const result = run(module, { inputs: { values, ...rest } });
  if (result.status !== "finished") throw new Error(result.reason);
  return Object.fromEntries(Object.entries(result.outputs).map(([name, all]) => [name, all.map(({ value }) => value)]));
}
