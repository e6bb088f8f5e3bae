import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import type { Client } from "./client.js";

export type CommandName = "opt" | "val" | "as" | "dis" | "lab";

export function scriptOf(command: CommandName): string {
  return resolve(`dist/spirv-ts-${command}.cjs`);
}

let client: Client | undefined;

/** Has the workspaces that are made from now on run the optimizer through a client. */
export function useClient(chosen: Client | undefined): void {
  client = chosen;
}

/** The program and the first arguments that start a command. */
export function programOf(command: CommandName): string[] {
  return client && command === "opt" ? [client.path] : [process.execPath, scriptOf(command)];
}

/** A temporary folder with some files, in which commands run. It goes when the test ends. */
export function workspace(files: Readonly<Record<string, Uint8Array | string>> = {}) {
  const root = mkdtempSync(join(tmpdir(), "spirv-ts-test-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  const env = { ...(client?.env ?? process.env), NODE_EXTRA_CA_CERTS: undefined, SPIRV_TS_DEBUG: undefined };
  return {
    root,
    env,
    path: (name: string): string => join(root, name),
    read: (name: string): Buffer => readFileSync(join(root, name)),
    list: (folder = "."): string[] => readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).sort(),
    /** `line` is split at spaces. */
    run(command: CommandName, line: string, input?: Uint8Array | string) {
      const [program, ...args] = [...programOf(command), ...line.split(" ").filter(Boolean)];
      const { status, stdout, stderr } = spawnSync(program, args, { cwd: root, env, input });
      return { status, stdout, stderr: stderr.toString() };
    },
    /** Runs a line of sh, in which `opt` is the optimizer. */
    shell(line: string) {
      const script = `opt() { "${programOf("opt").join('" "')}" "$@"; }; ${line}`;
      return spawnSync("sh", ["-c", script], { cwd: root, env, encoding: "utf8" });
    },
  };
}
