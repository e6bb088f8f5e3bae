import { appendFileSync, closeSync, existsSync, openSync, readSync, truncateSync } from "node:fs";
import {
  isCutRecord,
  type LoggedTrial,
  type LogRecord,
  type LogSetup,
  parseRecord,
  recordLine,
} from "../../lab/search/log.js";
import { LogMerger } from "../../lab/search/merge.js";
import type { Rejection } from "../../lab/search/referee.js";
import { pipelineFlags } from "../../pipeline/config-text.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { fail, SpirvError } from "../../spirv/diagnostic.js";
import { attempt } from "../files.js";

const CHUNK_BYTES = 1 << 20;
const MAX_LINE_BYTES = 16 << 20;
const NEWLINE = 0x0a;
const HEADER_OPENING = '{"type":"header"';

interface Line {
  readonly text: string;
  /** Its offset in bytes, if it is the last line and has no newline. */
  readonly unfinishedAt?: number;
}

/** The log of a long search can be larger than any string, so it is read in chunks. */
function* linesOf(path: string): Generator<Line> {
  const fd = attempt("read", path, () => openSync(path, "r"));
  const [chunk, decoder] = [Buffer.alloc(CHUNK_BYTES), new TextDecoder()];
  let [rest, offset] = [Buffer.alloc(0), 0];
  try {
    const read = (): number => attempt("read", path, () => readSync(fd, chunk));
    for (let count = read(); count > 0; count = read()) {
      rest = Buffer.concat([rest, chunk.subarray(0, count)]);
      if (offset === 0 && rest[0] >= 0xfe) fail("log/record", "a log must be UTF-8, but this file is UTF-16");
      for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
        yield { text: decoder.decode(rest.subarray(0, end)) };
        [rest, offset] = [rest.subarray(end + 1), offset + end + 1];
      }
      if (rest.length > MAX_LINE_BYTES) fail("log/record", "a line is too long to be a record of a search");
    }
    if (rest.length > 0) yield { text: decoder.decode(rest), unfinishedAt: offset };
  } finally {
    closeSync(fd);
  }
}

/** Adds a log's records to a merger. Returns its last line if that has no newline. */
export function readLog(path: string, merger: LogMerger): Line | undefined {
  let line = 0;
  try {
    for (const { text, unfinishedAt } of linesOf(path)) {
      line++;
      // Where `cat` has joined logs, a header can follow the half line that a kill left.
      const record = text.slice(Math.max(text.lastIndexOf(HEADER_OPENING), 0));
      if (record.trim() !== "" && !(unfinishedAt !== undefined && isCutRecord(record))) merger.add(parseRecord(record));
      if (unfinishedAt !== undefined) return { text, unfinishedAt };
    }
    return undefined;
  } catch (error) {
    if (!(error instanceof SpirvError) || error.diagnostics[0].code.startsWith("io/")) throw error;
    fail(error.diagnostics[0].code, `${path}:${Math.max(line, 1)}: ${error.message}`);
  }
}

/** The log that a search appends to. If it exists, the search resumes from it. */
export class SearchLog {
  private readonly earlier = new LogMerger();

  constructor(
    private readonly path: string,
    setup: LogSetup,
    shard: string,
  ) {
    const header: LogRecord = { type: "header", shard, setup };
    this.earlier.add(header);
    const last = existsSync(path) ? readLog(path, this.earlier) : undefined;
    if (this.earlier.shards.size > 1) fail("log/mismatch", `${path} is the log of another shard than ${shard}`);
    if (last && isCutRecord(last.text)) attempt("write", path, () => truncateSync(path, last.unfinishedAt));
    else if (last) this.write("\n");
    if (!this.earlier.trial(0)) this.append(header);
  }

  recall(index: number, pipeline: Pipeline): LoggedTrial | undefined {
    const trial = this.earlier.trial(index);
    if (!trial || trial.flags.join(" ") === pipelineFlags(pipeline).join(" ")) return trial;
    fail("log/mismatch", `${this.path} cannot be resumed: its trial ${index} is not the one that this search makes`);
  }

  /** A search that is resumed comes to its rejections again. */
  reject({ index, reason, barred }: Rejection): void {
    if (!this.earlier.isRejected(index)) this.append({ type: "rejection", index, reason, barred });
  }

  append(record: LogRecord): void {
    this.write(recordLine(record));
  }

  private write(text: string): void {
    attempt("write", this.path, () => appendFileSync(this.path, text));
  }
}
