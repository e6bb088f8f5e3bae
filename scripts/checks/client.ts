// The client must give the plain command's bytes, messages and exit status, with 16 calls at once and with the resident
// process killed halfway.
// usage: node scripts/run.mjs scripts/checks/client.ts FILE_OR_FOLDER...   (after npm run build; EVERY=n for a sample)
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../bench/support/modules.js";
import { ourCommand } from "../../bench/support/processes.js";
import { makeClient } from "../../test/support/client.js";
import { checkEach, filesUnder } from "./support.js";

const AT_ONCE = 16;
/** The modules take these in turn. The last two make many of them warn or fail. */
const FLAGS = [
  ["-O"],
  ["-Os"],
  ["-O"],
  ["--freeze-spec-const", "--verify-after-all"],
  ["--target-env=vulkan1.0", "-O"],
];
const SERVED = "the resident processes did the work";

interface Result {
  readonly status: unknown;
  readonly stdout: string;
  readonly stderr: string;
  readonly output: Buffer | undefined;
}

const files = filesUnder(process.argv.slice(2), /\.spv(asm)?$/);
const folder = scratchFolder();
const plain = ourCommand("spirv-ts-opt");
const client = makeClient(plain[1]);

function call([program, ...start]: readonly string[], index: number): Promise<Result> {
  const path = join(folder, `${index}.spv`);
  const args = [...start, ...FLAGS[index % FLAGS.length], files[index], "-o", path];
  return new Promise((resolve) => {
    execFile(program, args, { env: client.env }, (error, stdout, stderr) => {
      const output = existsSync(path) ? readFileSync(path) : undefined;
      rmSync(path, { force: true });
      resolve({ status: error?.code ?? error?.signal ?? 0, stdout, stderr, output });
    });
  });
}

async function callAll(command: readonly string[], halfway?: () => void): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  const work = async (): Promise<void> => {
    for (let index = next++; index < files.length; index = next++) {
      if (index === files.length >> 1) halfway?.();
      results[index] = await call(command, index);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return results;
}

try {
  assert(files.length > 0, "no module was given");
  const expected = await callAll(plain);
  await call([client.path], 0);
  const warm = await callAll([client.path]);
  const plainRuns = client.plainRuns() - 1;
  const killed = await callAll([client.path], () => process.kill(client.serverPid() ?? assert.fail(), "SIGKILL"));
  checkEach([...files, SERVED], (name) => {
    // Only a failure needs the plain command.
    if (name === SERVED) return assert.equal(plainRuns, expected.filter(({ status }) => status !== 0).length);
    const index = files.indexOf(name);
    assert.deepEqual([warm[index], killed[index]], [expected[index], expected[index]]);
  });
} finally {
  client.dispose();
}
