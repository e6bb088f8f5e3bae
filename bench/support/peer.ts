import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUNDLED_SHADERS, scratchFolder } from "./modules.js";
import { findOnPath, startUpSeconds, timeCommand } from "./processes.js";

export interface PeerRun {
  /** Undefined if it failed or ran out of time. */
  readonly output: Uint8Array | undefined;
  /** CPU time, less what the process takes to start. */
  readonly seconds: number;
}

/** Khronos's spirv-opt, as the yardstick. */
export class Peer {
  readonly startUp: number = startUpSeconds("spirv-opt");
  private readonly known = new Map<string, boolean>();
  private readonly outputPath = join(scratchFolder(), "peer.spv");

  /** Undefined if spirv-opt is not on PATH. */
  static find(): Peer | undefined {
    return findOnPath("spirv-opt") ? new Peer() : undefined;
  }

  static require(): Peer {
    const peer = Peer.find();
    if (!peer) throw new Error("this benchmark needs spirv-opt on PATH");
    return peer;
  }

  run(flags: readonly string[], input: string, cpuLimitSeconds?: number): PeerRun {
    const { ok, cpuSeconds } = timeCommand(["spirv-opt", ...flags, input, "-o", this.outputPath], cpuLimitSeconds);
    return { output: ok ? readFileSync(this.outputPath) : undefined, seconds: Math.max(cpuSeconds - this.startUp, 0) };
  }

  /** Whether it has a pass, as opposed to one that is only ours. */
  knows(flag: string): boolean {
    if (!this.known.has(flag))
      this.known.set(flag, this.run([flag], `${BUNDLED_SHADERS}/skinning.vert.spv`).output !== undefined);
    return this.known.get(flag) === true;
  }
}
