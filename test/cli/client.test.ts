import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { assemble, optimize } from "../../src/api.js";
import { makeClient } from "../support/client.js";
import { scriptOf, workspace } from "../support/commands.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const BINARY = Buffer.from(assemble(BRANCHING_SHADER));
const OPTIMIZED = Buffer.from(optimize(BINARY, { flags: "-O" }));
const SLOW = "-O slow.spv -o slow.out";

const until = (isSo: () => unknown) => vi.waitUntil(isSo, { timeout: 60_000, interval: 10 });

/** A zombie that nobody has collected is gone too. */
function isRunning(pid: number | undefined): boolean {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim());
}

/** A copy of the package, whose threads hold up slow.spv until the file `go` is there, and beat in `held` meanwhile. */
function patchedPackage(root: string): string {
  cpSync("dist", join(root, "dist"), { recursive: true, filter: (path) => !path.endsWith("scripts") });
  writeFileSync(join(root, "package.json"), '{ "type": "module" }');
  symlinkSync(resolve("node_modules"), join(root, "node_modules"));
  cpSync("dist/opt-worker.js", join(root, "dist/real-worker.js"));
  const worker = `import fs from "node:fs"; import run from "./real-worker.js";
    export default (job) => {
      while (job.path === "slow.spv" && !fs.existsSync("${root}/go")) {
        fs.appendFileSync("${root}/held", ".");
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
      return run(job);
    };`;
  writeFileSync(join(root, "dist/opt-worker.js"), worker);
  return join(root, "dist/spirv-ts-opt.cjs");
}

function setUp({ files = {}, env = {}, copied = false } = {}) {
  const space = workspace({ "in.spv": BINARY, "slow.spv": BINARY, ...files });
  const command = copied ? patchedPackage(space.root) : scriptOf("opt");
  const client = makeClient(command, env);
  onTestFinished(() => client.dispose());
  const options = { cwd: space.root, env: client.env, encoding: "utf8" } as const;
  const call = (line: string) => spawnSync(client.path, line.split(" "), options);
  const start = (line: string) => {
    const child = spawn(client.path, line.split(" "), { ...options, stdio: "ignore" });
    return { child, exit: once(child, "exit") };
  };
  const shell = (line: string) => spawnSync("sh", ["-c", line, client.path], options);
  /** Makes a call that must succeed, and tells whether the resident process served it. */
  const isServed = (): boolean => {
    const before = client.plainRuns();
    writeFileSync(space.path("out.spv"), "");
    expect(call("-O in.spv -o out.spv")).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(space.read("out.spv")).toEqual(OPTIMIZED);
    return client.plainRuns() === before;
  };
  return { ...space, command, client, call, start, shell, isServed };
}

test("the plain command starts nothing", () => {
  const { run, env, root, list } = workspace({ "in.spv": BINARY });
  Object.assign(env, { TMPDIR: root });
  expect(run("opt", "-O in.spv -o out.spv").status).toBe(0);
  expect(run("opt", "--stop-server").status).toBe(0);
  expect(run("opt", "--make-client client -O").stderr).toMatch(/takes no other flag/);
  expect(list()).toEqual(["in.spv", "out.spv"]);
});

describe.skipIf(process.platform === "win32")("the client", () => {
  test("starts a process in its first call, and no Node after that, until --stop-server", () => {
    const { client, call, isServed } = setUp();
    expect([isServed(), isServed(), isServed()]).toEqual([false, true, true]);
    const pid = client.serverPid();
    expect([statSync(client.folder).mode & 0o777, statSync(client.endpoint()).mode & 0o777]).toEqual([0o700, 0o700]);
    expect([call("--stop-server").status, call("--stop-server").status]).toEqual([0, 0]);
    expect([isRunning(pid), readdirSync(client.folder)]).toEqual([false, []]);
  });

  test("is served with its own folder, umask, odd names, configuration and warnings", () => {
    const warned = `${BRANCHING_SHADER}\nOpCapability Matrix`;
    const name = "é \\c%s'\n.spvasm";
    const { client, shell, isServed, path, read, root } = setUp({
      files: { [`a b/${name}`]: warned, "a b/cfg": "-O" },
    });
    isServed();
    expect(shell('cd "a b" && umask 027 && "$0" -Oconfig=cfg ../in.spv -o new.spv').status).toBe(0);
    expect([read("a b/new.spv"), statSync(path("a b/new.spv")).mode & 0o777]).toEqual([OPTIMIZED, 0o640]);
    writeFileSync(path("a b/cfg"), "");
    expect(shell('cd "a b" && "$0" -Oconfig=cfg ../in.spv -o new.spv').status).toBe(0);
    expect(read("a b/new.spv")).toEqual(BINARY);
    const args = ["--skip-validation", name, "-o", "out.spv"];
    const options = { cwd: join(root, "a b"), env: client.env, encoding: "utf8" } as const;
    const { stderr } = spawnSync(process.execPath, [scriptOf("opt"), ...args], options);
    expect(stderr).toContain("warning");
    for (const shellName of ["sh", "bash"]) {
      expect(spawnSync(shellName, [client.path, ...args], options)).toMatchObject({ status: 0, stderr });
    }
    expect(client.plainRuns()).toBe(1);
  });

  test("leaves streams and loaded code to the plain command", () => {
    const { shell, call, isServed, read, path } = setUp();
    isServed();
    const line = `echo -O | "$0" -Oconfig=- in.spv -o a && "$0" -O /dev/fd/3 -o /dev/fd/4 3<in.spv 4>b &&
      mkfifo pipe && { cat in.spv >pipe & "$0" -O pipe -o c; } && "$0" -O -o d <in.spv`;
    expect(shell(line)).toMatchObject({ status: 0, stderr: "" });
    expect(["a", "b", "c", "d"].map(read)).toEqual(Array(4).fill(OPTIMIZED));
    for (const name of ["first", "second"]) {
      const pass = `modulePass({ name: "sign", summary: "" }, (ir) => ir.names.add(ir.functions()[0], "${name}"))`;
      writeFileSync(path("sign.mjs"), `export default ({ modulePass }) => ${pass};`);
      expect(call("--load-pass sign.mjs --sign in.spv -o out.spv").status).toBe(0);
      expect(read("out.spv").includes(name)).toBe(true);
    }
  });

  test("serves 16 calls at once while slow modules hold every core", async () => {
    const { client, start, isServed, read, path } = setUp({ copied: true });
    isServed();
    const slow = Array.from({ length: Math.min(availableParallelism(), 32) }, () => start(SLOW));
    await until(() => existsSync(path("held")));
    const quick = Array.from({ length: 16 }, (_, index) => start(`-O in.spv -o ${index}.spv`));
    for (const [index, { exit }] of quick.entries())
      expect([await exit, read(`${index}.spv`)]).toEqual([[0, null], OPTIMIZED]);
    expect(existsSync(path("slow.out"))).toBe(false);
    writeFileSync(path("go"), "");
    for (const { exit } of slow) expect(await exit).toEqual([0, null]);
    expect([read("slow.out"), client.plainRuns()]).toEqual([OPTIMIZED, 1]);
  });

  test.each(["sh", "bash"])(
    "under %s, outlives a process that is killed in the middle of its call",
    async (shellName) => {
      const { client, isServed, read, path, root } = setUp({ copied: true });
      isServed();
      const exit = once(spawn(shellName, [client.path, ...SLOW.split(" ")], { cwd: root, env: client.env }), "exit");
      await until(() => existsSync(path("held")));
      process.kill(client.serverPid() as number, "SIGKILL");
      expect([await exit, read("slow.out"), isServed()]).toEqual([[0, null], OPTIMIZED, true]);
    },
  );

  test("pays one slow call for a stale endpoint, and clears it away", async () => {
    const { client, isServed } = setUp();
    isServed();
    const pid = client.serverPid() as number;
    process.kill(pid, "SIGKILL");
    await until(() => !isRunning(pid));
    expect([isServed(), isServed(), readdirSync(client.folder).length]).toEqual([false, true, 2]);
  });

  test("never gets the old optimizer's output after an upgrade", async () => {
    const { client, call, isServed, read, path } = setUp({ copied: true });
    expect([isServed(), isServed()]).toEqual([false, true]);
    const old = client.serverPid();
    writeFileSync(path("dist/opt-worker.js"), 'export default () => ({ output: "upgraded", messages: "" });');
    expect(isServed()).toBe(false);
    call("-O in.spv -o out.spv");
    expect([read("out.spv").toString(), client.plainRuns()]).toEqual(["upgraded", 2]);
    await until(() => !isRunning(old));
  });

  test.each(["SIGINT", "SIGKILL"] as const)("leaves nothing after %s, and its work is dropped", async (signal) => {
    const { client, start, isServed, path, root } = setUp({ copied: true });
    isServed();
    const { child, exit } = start(SLOW);
    await until(() => existsSync(path("held")));
    const before = readdirSync(root);
    child.kill(signal);
    expect(await exit).toEqual([null, signal]);
    await until(() => !readdirSync(client.endpoint()).some((name) => name.endsWith(".call")));
    expect(isServed()).toBe(true);
    const beats = statSync(path("held")).size;
    expect([isServed(), isServed(), readdirSync(root)]).toEqual([true, true, before]);
    await new Promise((done) => setTimeout(done, 100));
    expect(statSync(path("held")).size).toBe(beats);
  });

  test("writes nothing for a client that went just before its module was ready", async () => {
    const { start, isServed, path, client } = setUp({ copied: true });
    isServed();
    const { child, exit } = start(SLOW);
    await until(() => existsSync(path("held")));
    child.kill("SIGINT");
    await exit;
    writeFileSync(path("go"), "");
    await until(() => !readdirSync(client.endpoint()).some((name) => name.endsWith(".call")));
    expect(existsSync(path("slow.out"))).toBe(false);
  });

  test.each<[string, (folder: string) => void]>([
    [
      "others may enter",
      (folder) => {
        mkdirSync(folder);
        chmodSync(folder, 0o755);
      },
    ],
    [
      "is a link",
      (folder) => {
        mkdirSync(`${folder}-real`, { mode: 0o700 });
        symlinkSync(`${folder}-real`, folder);
      },
    ],
    [
      "is another user's",
      (folder) => {
        mkdirSync(folder, { mode: 0o700 });
        if (process.getuid?.() === 0) chownSync(folder, 1234, 1234);
        else chmodSync(folder, 0o770);
      },
    ],
  ])("starts nothing in a folder that %s", (_, make) => {
    const { client, isServed } = setUp();
    make(client.folder);
    expect([isServed(), isServed(), readdirSync(client.folder)]).toEqual([false, false, []]);
  });

  test("is not served once the folder has been opened to others", async () => {
    const { client, isServed } = setUp();
    isServed();
    const pid = client.serverPid();
    chmodSync(client.folder, 0o777);
    expect(isServed()).toBe(false);
    await until(() => !isRunning(pid));
  });

  test("has a process that keeps nothing of its calls", () => {
    const large = assemble(BRANCHING_SHADER.replace("OpName", `%text = OpString "${"x".repeat(250_000)}"\nOpName`));
    const { client, shell, isServed } = setUp({ files: { "large.spv": large } });
    isServed();
    const megabytesAfter = (calls: number): number => {
      const line = `for i in $(seq ${calls}); do "$0" large.spv -o /dev/null || exit; done`;
      return Number(shell(`${line}; ps -o rss= -p ${client.serverPid()}`).stdout) / 1024;
    };
    const [warm, later] = [megabytesAfter(300), megabytesAfter(600)];
    expect([warm > 10, client.plainRuns()]).toEqual([true, 1]);
    // One copy of each input or output would be 150 MB.
    expect(later - warm).toBeLessThan(80);
  });

  test("has a process that ends when it is idle", async () => {
    const { client, call } = setUp({ env: { SPIRV_TS_IDLE_SECONDS: "0.5" } });
    call("--version");
    expect(existsSync(client.folder)).toBe(true);
    await until(() => readdirSync(client.folder).length === 0);
  });
});
