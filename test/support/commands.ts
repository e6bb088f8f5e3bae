import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export type CommandName = "opt" | "val" | "as" | "dis" | "lab";

export function scriptOf(command: CommandName): string {
  return resolve(`dist/spirv-ts-${command}.cjs`);
}

/** A temporary folder with some files, in which commands run. It goes when the test ends. */
export function workspace(files: Readonly<Record<string, Uint8Array | string>> = {}) {
  const root = mkdtempSync(join(tmpdir(), "spirv-ts-test-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, SPIRV_TS_DEBUG: undefined };
  return {
    root,
    env,
    path: (name: string): string => join(root, name),
    read: (name: string): Buffer => readFileSync(join(root, name)),
    list: (folder = "."): string[] => readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).sort(),
    /** `line` is split at spaces. */
    run(command: CommandName, line: string, input?: Uint8Array | string) {
      const args = [scriptOf(command), ...line.split(" ").filter(Boolean)];
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, env, input });
      return { status, stdout, stderr: stderr.toString() };
    },
    /** Runs a line of sh, in which `opt` is the optimizer. */
    shell(line: string) {
      const script = `opt() { "${process.execPath}" "${scriptOf("opt")}" "$@"; }; ${line}`;
      return spawnSync("sh", ["-c", script], { cwd: root, env, encoding: "utf8" });
    },
  };
}
