import { fail } from "./diagnostic.js";
import { parseVersion, type Version } from "./version.js";

/** The client API whose rules a module must meet. */
export interface TargetEnv {
  readonly name: string;
  readonly api: "universal" | "vulkan" | "opencl" | "opengl";
  /** The API's version, encoded like a SPIR-V version. */
  readonly apiVersion: Version;
  /** The newest SPIR-V that the API takes. */
  readonly spirvVersion: Version;
  readonly embedded: boolean;
}

const SPIRV_VERSIONS: Readonly<Record<string, string>> = {
  "spv1.0": "1.0",
  "spv1.1": "1.1",
  "spv1.2": "1.2",
  "spv1.3": "1.3",
  "spv1.4": "1.4",
  "spv1.5": "1.5",
  "spv1.6": "1.6",
  "vulkan1.0": "1.0",
  "vulkan1.1": "1.3",
  "vulkan1.1spv1.4": "1.4",
  "vulkan1.2": "1.5",
  "vulkan1.3": "1.6",
  "vulkan1.4": "1.6",
  "opencl1.2": "1.0",
  "opencl1.2embedded": "1.0",
  "opencl2.0": "1.0",
  "opencl2.0embedded": "1.0",
  "opencl2.1": "1.0",
  "opencl2.1embedded": "1.0",
  "opencl2.2": "1.2",
  "opencl2.2embedded": "1.2",
  "opengl4.0": "1.0",
  "opengl4.1": "1.0",
  "opengl4.2": "1.0",
  "opengl4.3": "1.0",
  "opengl4.5": "1.0",
};

export const TARGET_ENV_NAMES: readonly string[] = Object.keys(SPIRV_VERSIONS);
const DEFAULT_TARGET_ENV = "spv1.6";

export function targetEnv(name: string = DEFAULT_TARGET_ENV): TargetEnv {
  if (!TARGET_ENV_NAMES.includes(name)) {
    fail("usage/target-env", `unknown target environment "${name}"; choose from ${TARGET_ENV_NAMES.join(", ")}`);
  }
  const digit = name.indexOf(".") - 1;
  const api = name.slice(0, digit);
  return {
    name,
    api: api === "spv" ? "universal" : (api as TargetEnv["api"]),
    apiVersion: parseVersion(name.slice(digit, digit + 3)),
    spirvVersion: parseVersion(SPIRV_VERSIONS[name]),
    embedded: name.endsWith("embedded"),
  };
}
