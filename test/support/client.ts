import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A client of `command` with a temporary folder of its own, so that it meets no other resident process. */
export function makeClient(command: string, settings: Readonly<Record<string, string>> = {}) {
  const root = mkdtempSync(join(tmpdir(), "spirv-ts-client-"));
  const [path, log] = [join(root, "client"), join(root, "starts")];
  const folder = join(root, `spirv-ts-opt-${process.getuid?.()}`);
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, SPIRV_TS_DEBUG: undefined, TMPDIR: root, ...settings };
  execFileSync(process.execPath, [command, "--make-client", path], { env });
  // The client gets a Node that notes each start.
  writeFileSync(log, "");
  writeFileSync(join(root, "node"), `#!/bin/sh\nprintf . >>'${log}'\nexec '${process.execPath}' "$@"\n`, {
    mode: 0o755,
  });
  writeFileSync(path, readFileSync(path, "utf8").replace(/^spirv_node=.*/m, `spirv_node='${root}/node'`));
  const endpoint = (): string => join(folder, readdirSync(folder).sort()[0] ?? "none");
  return {
    path,
    folder,
    env,
    endpoint,
    /** How often it has run the plain command. */
    plainRuns: (): number => readFileSync(log).length,
    serverPid(): number | undefined {
      const file = existsSync(folder) ? join(endpoint(), "pid") : "";
      return existsSync(file) ? Number(readFileSync(file, "utf8")) : undefined;
    },
    dispose(): void {
      execFileSync(process.execPath, [command, "--stop-server"], { env });
      rmSync(root, { recursive: true });
    },
  };
}

export type Client = ReturnType<typeof makeClient>;
