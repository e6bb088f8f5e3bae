/** One finding about an input. It is plain data, as `--json` prints it. */
export interface Diagnostic {
  readonly severity: "error" | "warning";
  /** Stable, as `family/rule`. */
  readonly code: string;
  readonly message: string;
  /** The Vulkan valid-usage id of the rule. */
  readonly vuid?: string;
  /** The place in a binary input, in words from its start. */
  readonly word?: number;
  /** The place in a text input, counted from 1. */
  readonly line?: number;
  readonly column?: number;
  /** The instruction at fault and its neighbours, as assembly text. */
  readonly instruction?: string;
  readonly before?: readonly string[];
  readonly after?: readonly string[];
  /** The ids of the enclosing function and of the blocks involved. */
  readonly function?: number;
  readonly blocks?: readonly number[];
  /** The place in the shader's own source, where the module records it. */
  readonly source?: { readonly file: string; readonly line: number; readonly column?: number };
}

const BRAND = Symbol.for("spirv-ts-opt.SpirvError");

/** A failure caused by the input or the request, as opposed to a defect in this library. */
export class SpirvError extends Error {
  override readonly name: string = "SpirvError";

  constructor(
    readonly diagnostics: readonly Diagnostic[],
    message: string = diagnostics.map((diagnostic) => diagnostic.message).join("\n"),
  ) {
    super(message);
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** `instanceof` also knows the errors of another copy of the library, such as a pass of your own may throw. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass inherits this method, and is tested as usual.
    const { prototype } = this;
    return prototype === SpirvError.prototype
      ? BRAND in Object(value)
      : {}.isPrototypeOf.call(prototype, value as object);
  }
}

/** Throws a `SpirvError` with one diagnostic. */
export function fail(code: string, message: string, details: Partial<Diagnostic> = {}): never {
  throw new SpirvError([{ severity: "error", code, message, ...details }]);
}

/** The text of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
