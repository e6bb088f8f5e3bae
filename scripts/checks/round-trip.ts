// Takes each module from binary to text and back: through this project, and crosswise with spirv-as and spirv-dis.
// usage: node scripts/run.mjs scripts/checks/round-trip.ts FILE_OR_FOLDER...   (EVERY=n samples)
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { assemble } from "../../src/format/assemble.js";
import { disassemble } from "../../src/format/disassemble.js";
import { decodeText } from "../../src/format/text-encoding.js";
import { checkEach, filesUnder } from "./support.js";

function reference(tool: string, flags: readonly string[], input: Uint8Array | string): Buffer {
  return execFileSync(tool, [...flags, "-o", "-", "-"], { input, maxBuffer: 1 << 30, stdio: "pipe" });
}

/** The generator and the bound are the assembler's to choose. */
function expectSame(what: string, actual: Uint8Array, expected: Uint8Array): void {
  const differs = (start: number, end?: number): boolean =>
    Buffer.compare(actual.subarray(start, end), expected.subarray(start, end)) !== 0;
  if (differs(0, 8) || differs(20)) throw new Error(`${what} changed the module`);
}

checkEach(filesUnder(process.argv.slice(2), /\.spv(asm)?$/), (file) => {
  const preserve = ["--preserve-numeric-ids"];
  let binary: Uint8Array = readFileSync(file);
  if (file.endsWith(".spvasm")) {
    const ours = assemble(decodeText(binary), { preserveNumericIds: true, targetEnv: "spv1.6" });
    binary = reference("spirv-as", [...preserve, "--target-env", "spv1.6"], binary);
    expectSame("assembling", ours, binary);
  }
  const raw = disassemble(binary, { rawIds: true });
  const theirRaw = decodeText(reference("spirv-dis", ["--raw-id"], binary));
  expectSame("our text, assembled by us,", assemble(raw, { preserveNumericIds: true }), binary);
  expectSame("our text, assembled by spirv-as,", reference("spirv-as", preserve, raw), binary);
  expectSame("spirv-dis's text, assembled by us,", assemble(theirRaw, { preserveNumericIds: true }), binary);

  const friendly = disassemble(binary);
  const theirFriendly = reference("spirv-dis", [], binary);
  const renumbered = reference("spirv-as", [], theirFriendly);
  expectSame("our friendly text, assembled by us,", assemble(friendly), renumbered);
  expectSame("spirv-dis's friendly text, assembled by us,", assemble(decodeText(theirFriendly)), renumbered);
  const theirLines = decodeText(theirFriendly).split("\n");
  friendly.split("\n").forEach((line, index) => {
    if (line === theirLines[index] || line.startsWith("; Generator")) return;
    throw new Error(`we print "${line.trim()}" where spirv-dis prints "${theirLines[index]?.trim()}"`);
  });
});
