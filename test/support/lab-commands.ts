import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { workspace } from "./commands.js";

/** A workspace in which the laboratory runs. */
export function labIn(files: Record<string, Uint8Array | string>) {
  const space = workspace(files);
  const lab = (line: string) => {
    const { status, stdout, stderr } = space.run("lab", line);
    return { status, stdout: stdout.toString(), stderr };
  };
  const json = (line: string) => {
    const { status, stdout, stderr } = lab(`${line} --json`);
    // On a busy machine a search lasts long enough to report its progress.
    expect([status, stderr.replace(/^trial \d+ .*\n/gm, "")]).toEqual([0, ""]);
    return JSON.parse(stdout);
  };
  const read = (name: string): string => readFileSync(space.path(name), "utf8");
  /** The trials of a log, without their times. */
  const trials = (name: string) =>
    read(name)
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line))
      .filter(({ type }) => type === "trial")
      .map(({ index, score, flags }) => ({ index, score, flags }));
  return { ...space, lab, json, read, trials };
}
