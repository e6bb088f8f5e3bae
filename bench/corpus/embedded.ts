import { constants, unzipSync } from "node:zlib";
import { HEADER_WORDS } from "../../src/ir/traversal.js";
import { Op } from "../../src/spirv/enums.js";

const MAGIC = Buffer.from([0x03, 0x02, 0x23, 0x07]);
/** The first word of an OpCapability, with which every module goes on after its header. */
const FIRST_INSTRUCTION = (2 << 16) | Op.Capability;
const HEADER_BYTES = 4 * HEADER_WORDS;
/** How zlib streams of the usual levels, and gzip streams, begin. */
const STREAM_OPENINGS = [
  [0x78, 0x9c],
  [0x78, 0xda],
  [0x1f, 0x8b, 0x08],
].map((bytes) => Buffer.from(bytes));
const MAX_STREAM_BYTES = 1 << 18;

/** The modules stored in a program or data file, plainly or in a compressed stream. */
export function* embeddedModules(data: Buffer): Generator<Buffer> {
  yield* plainModules(data);
  for (const at of STREAM_OPENINGS.flatMap((opening) => [...offsetsOf(opening, data)])) {
    yield* plainModules(inflated(data.subarray(at, at + MAX_STREAM_BYTES)));
  }
}

function* offsetsOf(pattern: Buffer, data: Buffer): Generator<number> {
  for (let at = data.indexOf(pattern); at >= 0; at = data.indexOf(pattern, at + 1)) yield at;
}

function inflated(stream: Buffer): Buffer {
  try {
    return unzipSync(stream, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    // The bytes only looked like the start of a stream.
    return Buffer.alloc(0);
  }
}

function* plainModules(data: Buffer): Generator<Buffer> {
  for (const start of offsetsOf(MAGIC, data)) {
    const body = start + HEADER_BYTES;
    const end = body + 4 <= data.length && data.readUInt32LE(body) === FIRST_INSTRUCTION ? moduleEnd(data, body) : 0;
    if (end > 0) yield data.subarray(start, end);
  }
}

/** A module does not state its length: it ends at the first OpFunctionEnd that no other function follows. */
function moduleEnd(data: Buffer, body: number): number {
  let end = 0;
  for (let at = body; at + 4 <= data.length && data.readUInt16LE(at + 2) > 0; at += 4 * data.readUInt16LE(at + 2)) {
    const op: Op = data.readUInt16LE(at);
    if (at === end && op !== Op.Function && op !== Op.Line && op !== Op.NoLine) break;
    if (op === Op.FunctionEnd) end = at + 4 * data.readUInt16LE(at + 2);
  }
  return end;
}
