import { type Inst, Section } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { forEachInModule } from "../ir/traversal.js";
import { type Diagnostic, fail, SpirvError } from "../spirv/diagnostic.js";
import { MAX_MODULE_BYTES, MAX_TEXT_LENGTH } from "../spirv/limits.js";
import { type Bytes, bytesOf, checkOptions, STRING } from "../spirv/shape.js";
import { targetEnv } from "../spirv/target-env.js";
import type { Version } from "../spirv/version.js";
import { type Assembly, assembleText, statedVersion } from "./assemble.js";
import { hasMagic, wordsToBytes } from "./binary.js";
import { type DecodeOptions, decode } from "./decode.js";
import { isHexText, parseHexText } from "./hex-text.js";
import { decodeText } from "./text-encoding.js";

/** A binary module, or assembly or hex text, as a string or as the bytes of a file. */
export type ModuleInput = Bytes | string;

export interface ReadOptions {
  /** Decides the SPIR-V version of assembly text, together with a leading `; Version:` comment. */
  readonly targetEnv?: string;
}

/** An input as a binary. `assembly` is there if it was assembly text. */
export interface ModuleSource {
  readonly bytes: Uint8Array;
  readonly assembly?: Assembly;
}

const SOURCE_CODE =
  /^[ \t]*(?:#[ \t]*(?:version|include|define|pragma|extension)\b|layout[ \t]*\(|(?:void|float4) \w+[ \t]*\()/m;

/** Tells binary, assembly and hex text apart, and gives the binary. Assembly keeps its numeric ids. */
export function readModule(input: ModuleInput, options: ReadOptions = {}): ModuleSource {
  const content = recognize(input);
  if (typeof content !== "string") return { bytes: content };
  const assembly = assembleText(content, versionOfText(content, options), true);
  return { bytes: wordsToBytes(assembly.words), assembly };
}

/** An environment such as spv1.4 names the version. One such as vulkan1.2 only caps what the text itself states. */
function versionOfText(text: string, options: ReadOptions): Version {
  const { api, spirvVersion } = targetEnv(options.targetEnv);
  if (options.targetEnv !== undefined && api === "universal") return spirvVersion;
  return Math.min(statedVersion(text) ?? spirvVersion, spirvVersion);
}

export function contentOf(input: ModuleInput): Uint8Array | string {
  return typeof input === "string" ? input : bytesOf(input, "a module", "a string, a typed array or an ArrayBuffer");
}

/** The binary that an input is or spells in hex, or else its assembly text. Anything else is refused. */
export function recognize(given: ModuleInput): Uint8Array | string {
  const input = contentOf(given);
  if (input.length > MAX_TEXT_LENGTH) tooLarge(input.length, MAX_TEXT_LENGTH);
  if (typeof input !== "string" && hasMagic(input)) {
    return input.length > MAX_MODULE_BYTES ? tooLarge(input.length, MAX_MODULE_BYTES) : input;
  }
  if (input.length === 0) fail("input/empty", "the input is empty");
  const text = withoutTerminalHabits(typeof input === "string" ? input : decodeText(input));
  if (isHexText(text)) return parseHexText(text);
  const start = text.search(/^[^\S\n\r\u2028\u2029]*[^\s;]/m);
  if (start < 0) fail("input/empty", "the input is empty but for blanks and comments");
  const opening = text.slice(start, start + 4096).trimStart();
  if (/^(?:%(?!\0)|!\d|Op[A-Z])/.test(opening)) return text;
  fail("input/not-spirv", describeForeign(opening));
}

/** Text captured from a terminal may have colour codes, or CR alone for line ends. Those inside strings do not count. */
function withoutTerminalHabits(text: string): string {
  const opening = text.slice(0, 4096).split('"', 1)[0];
  const plain = opening.includes("\x1b[") ? text.replace(/\p{Cc}\[[\d;]*m/gu, "") : text;
  return opening.includes("\r") && !plain.includes("\n") ? plain.replaceAll("\r", "\n") : plain;
}

function tooLarge(size: number, limit: number): never {
  fail("limit/input-size", `the input has ${size} bytes, but the limit is ${limit} (${limit >> 20} MiB)`);
}

function describeForeign(opening: string): string {
  if (["\x03", "\x03\x02", "\x03\x02#", "\x07", "\x07#", "\x07#\x02"].includes(opening)) {
    return "the module is truncated: it ends inside its magic number";
  }
  if (opening.startsWith("\x03\x02#\x07")) {
    return "this is a SPIR-V binary that was saved as text, as a PowerShell redirect does; write it again with -o";
  }
  if (/^\0?(?:[ -~\t\n\r]\0){4}/.test(opening))
    return "this looks like UTF-16 without a byte order mark; save it as UTF-8";
  if (/(?![\t\n\r])\p{Cc}/u.test(opening)) return "this is not a SPIR-V module: it lacks the magic number 0x07230203";
  if (SOURCE_CODE.test(opening)) {
    return "this is not a SPIR-V module: it looks like GLSL or HLSL source, so compile it first (glslang -V)";
  }
  return "this is not a SPIR-V module: it is text, but neither assembly nor hexadecimal words";
}

/** Gives diagnostics about assembly text its lines in place of word offsets. */
export function locate(diagnostics: readonly Diagnostic[], { assembly }: ModuleSource): readonly Diagnostic[] {
  if (!assembly) return diagnostics;
  return diagnostics.map(({ word, ...rest }) => (word === undefined ? rest : { ...rest, line: assembly.lineOf(word) }));
}

/** The IR of a source, with the names that its text gave to ids. */
export function decodeSource(source: ModuleSource, options?: DecodeOptions): Ir {
  const { bytes, assembly } = source;
  if (!assembly) return decode(bytes, options);
  try {
    const ir = decode(bytes, options);
    const textNames = new Map<Inst, string>();
    const noteName = (inst: Inst): void => {
      const name = assembly.names.get(ir.inputId(inst));
      if (name !== undefined) textNames.set(inst, name);
    };
    forEachInModule(ir, noteName);
    ir.children(Section.Hidden).forEach(noteName);
    ir.names.inText = textNames;
    return ir;
  } catch (error) {
    if (!(error instanceof SpirvError)) throw error;
    const spelled = (message: string): string =>
      message.replace(/%(\d+)/g, (_, id: string) => `%${assembly.names.get(Number(id)) ?? id}`);
    throw new SpirvError(
      locate(error.diagnostics, source).map((each) => ({ ...each, message: spelled(each.message) })),
    );
  }
}

/** The IR of a binary, or of assembly or hex text. It is not validated. */
export function loadModule(input: ModuleInput, options: ReadOptions = {}): Ir {
  checkOptions("loadModule", options, { targetEnv: STRING });
  return decodeSource(readModule(input, options));
}
