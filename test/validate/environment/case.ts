import type { ValidateOptions } from "../../../src/validate/options.js";

/** Once `from` becomes `to`, the module has a fault with this code, or this end of a VUID. An empty `from` appends. */
export type Edit = readonly [from: string, to: string, fault: string];

/** A valid snippet (see `snippetText`), and edits that each break it. */
export interface Case {
  readonly valid: string;
  readonly options: ValidateOptions & { readonly targetEnv: string };
  readonly edits: readonly Edit[];
}

export function universal(valid: string, ...edits: Edit[]): Case {
  return { valid, options: { targetEnv: "spv1.6" }, edits };
}

export function vulkan(valid: string, ...edits: Edit[]): Case {
  return { valid, options: { targetEnv: "vulkan1.3" }, edits };
}

export function withOptions(options: ValidateOptions, { valid, edits, options: own }: Case): Case {
  return { valid, options: { ...own, ...options }, edits };
}

export function edited(valid: string, [from, to]: Edit): string {
  if (!valid.includes(from)) throw new Error(`"${from}" is not in the snippet`);
  return from ? valid.replaceAll(from, to) : `${valid}; ${to}`;
}
