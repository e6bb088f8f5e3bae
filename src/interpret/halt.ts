/** Why a run ended early. */
export type HaltReason = "undefined-behaviour" | "unsupported" | "step-limit";

/** Unwinds a run. It is no Error, since it is expected and a stack trace would only cost time. */
export class Halt {
  constructor(
    readonly reason: HaltReason,
    readonly detail: string,
  ) {}
}

export function undefinedBehaviour(detail: string): never {
  throw new Halt("undefined-behaviour", detail);
}

export function unsupported(what: string): never {
  throw new Halt("unsupported", `the interpreter does not support ${what}`);
}
