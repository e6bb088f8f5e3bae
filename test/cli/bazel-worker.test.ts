import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { assemble, optimize } from "../../src/api.js";
import { scriptOf, workspace } from "../support/commands.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const BINARY = Buffer.from(assemble(BRANCHING_SHADER));
const OPTIMIZED = Buffer.from(optimize(BINARY, { flags: "-O" }));

function responsesIn(stdout: Buffer): unknown[] {
  return stdout
    .toString()
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("requests need no separator, and each gets what the plain command gives", () => {
  const { run, read } = workspace({ 'a"{.spv': BINARY, "bad.spv": "", list: 'a"{.spv\n-o\nlisted.spv\n' });
  const requests = [
    { arguments: ['a"{.spv', "-o", "out.spv"], inputs: [{ path: "x", digest: "eA==" }], novel: { field: 1 } },
    { arguments: ["bad.spv", "-o", "bad.out"] },
    { arguments: ["--version"] },
    { arguments: ["-", "-o", "stdin.out"] },
    { arguments: ["@list"] },
  ];
  const text = requests.map((request, index) => JSON.stringify(request, null, index % 2)).join("");
  const { status, stdout, stderr } = run("opt", "-O --persistent_worker", text);
  expect([status, stderr]).toEqual([0, ""]);
  expect(responsesIn(stdout)).toEqual([
    { requestId: 0, exitCode: 0, output: "" },
    { requestId: 0, exitCode: 1, output: run("opt", "-O bad.spv -o bad.out").stderr },
    { requestId: 0, exitCode: 0, output: expect.stringMatching(/^spirv-ts-opt \d/) },
    { requestId: 0, exitCode: 1, output: expect.stringContaining("empty") },
    { requestId: 0, exitCode: 0, output: "" },
  ]);
  expect([read("out.spv"), read("listed.spv")]).toEqual([OPTIMIZED, OPTIMIZED]);
});

test("multiplexed requests overlap, keep to their sandboxes and can be cancelled", async () => {
  const endless =
    'export default ({ modulePass }) => modulePass({ name: "spin", summary: "" }, () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000));';
  const { root, env, read, list } = workspace({ "one/in.spv": BINARY, "two/in.spv": BINARY, "two/spin.mjs": endless });
  const worker = spawn(process.execPath, [scriptOf("opt"), "--persistent_worker"], { cwd: root, env });
  onTestFinished(() => void worker.kill());
  const lines = createInterface(worker.stdout)[Symbol.asyncIterator]();
  const send = (request: object) => worker.stdin.write(`${JSON.stringify(request)}\n`);
  const next = async () => JSON.parse((await lines.next()).value);
  send({ requestId: 2, sandboxDir: "two", arguments: ["--load-pass=spin.mjs", "--spin", "in.spv", "-o", "out.spv"] });
  send({ requestId: 1, sandboxDir: "one", arguments: ["-O", "in.spv", "-o", "out.spv"] });
  expect(await next()).toEqual({ requestId: 1, exitCode: 0, output: "" });
  send({ requestId: 1, cancel: true });
  send({ requestId: 2, cancel: true });
  expect(await next()).toEqual({ requestId: 2, wasCancelled: true });
  worker.stdin.end();
  expect([await once(worker, "exit"), (await lines.next()).done]).toEqual([[0, null], true]);
  expect([read("one/out.spv"), list("two")]).toEqual([OPTIMIZED, ["in.spv", "spin.mjs"]]);
});

test.each(["\x0a\x02-O", '{"arguments": "-O"}', '{"arguments": ['])("%j ends the worker with a message", (text) => {
  const { status, stdout, stderr } = workspace().run("opt", "--persistent_worker", text);
  expect([status, stdout.length, stderr]).toEqual([1, 0, expect.stringContaining("requires-worker-protocol")]);
});
