import { execFileSync } from "node:child_process";
import { afterAll, beforeAll, describe, expect } from "vitest";
import { type Client, makeClient } from "../support/client.js";
import { scriptOf, useClient } from "../support/commands.js";

describe.skipIf(process.platform === "win32")("the tests of the command, through the client", async () => {
  let client: Client;
  let server: number | undefined;
  beforeAll(() => {
    client = makeClient(scriptOf("opt"));
    execFileSync(client.path, ["--version"], { env: client.env });
    server = client.serverPid();
    useClient(client);
  });
  afterAll(() => {
    const last = client.serverPid();
    useClient(undefined);
    client.dispose();
    expect([server, last]).toEqual([expect.any(Number), server]);
  });
  // The query makes a second copy of each file.
  await import("./commands.test.ts?client");
  await import("./files.test.ts?client");
  await import("./batch.test.ts?client");
});
