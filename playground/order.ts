import { orderText } from "../src/lab/report/order-text.js";
import { configLines } from "../src/pipeline/config-text.js";
import { type ParsedFlags, parseFlags } from "../src/pipeline/flags.js";
import { settingFlags } from "../src/pipeline/settings.js";
import { messageOf } from "../src/spirv/diagnostic.js";

/** What the box of flags holds. While that has an `error`, the pipeline and settings are the last that could be read. */
export interface Order extends ParsedFlags {
  readonly text: string;
  readonly error?: string;
}

export const NO_PASSES: Order = { text: "", pipeline: [], settings: {} };

export function withText(order: Order, text: string): Order {
  try {
    return { text, ...parseFlags(text) };
  } catch (error) {
    return { ...order, text, error: messageOf(error) };
  }
}

function tidied(order: Order): Order {
  return order.error === undefined ? { ...order, text: orderText(order.pipeline, order.settings) } : order;
}

/** The same settings with other passes. */
export function withPasses(order: Order, flags: readonly string[]): Order {
  return tidied(withText(order, [orderText([], order.settings), ...flags].join(" ")));
}

/** The same passes with a switch turned on or off, or with another value of an option; "" unsets one. */
export function withSetting(order: Order, flag: string, value: string | boolean): Order {
  const others = settingFlags(order.settings).filter((each) => each.split("=")[0] !== flag);
  const own = value === true ? [flag] : value ? [`${flag}=${value}`] : [];
  return tidied(withText(order, [...others, ...own, orderText(order.pipeline)].join(" ")));
}

/** A pass, or the beginning or end of a group. */
export interface Row {
  readonly flag: string;
  readonly depth: number;
  /** How many rows move with it: a group moves whole, and its end not at all. */
  readonly span: number;
}

export function rowsOf({ pipeline }: ParsedFlags): Row[] {
  const flatten = (steps: typeof pipeline, depth: number): Row[] =>
    steps.flatMap((step) => {
      const lines = configLines([step]);
      const row = { flag: lines[0], depth, span: lines.length };
      return step.kind === "pass" ? [row] : [row, ...flatten(step.steps, depth + 1), { flag: "--end", depth, span: 0 }];
    });
  return flatten(pipeline, 0);
}

export function flagsOf(order: Order): string[] {
  return rowsOf(order).map(({ flag }) => flag);
}

/** Moves a pass or a group so that it begins at row `to`, which may take it into or out of a group. */
export function withRowMoved(order: Order, from: number, to: number): Order {
  const flags = flagsOf(order);
  flags.splice(to, 0, ...flags.splice(from, rowsOf(order)[from].span));
  return withPasses(order, flags);
}

/** Removes a pass, or a group but not what is in it. */
export function withoutRow(order: Order, index: number): Order {
  const last = index + rowsOf(order)[index].span - 1;
  return withPasses(
    order,
    flagsOf(order).filter((_, at) => at !== index && at !== last),
  );
}
