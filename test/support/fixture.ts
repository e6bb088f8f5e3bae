// A pass test is a file of assembly under test/passes/fixtures, with directives in comments:
//
//   ; passes: --ssa-rewrite --ccp     the flags to run (required)
//   ; prelude: compute                wraps the text in test/support/preludes/compute.spvasm, as the body of %main.
//                                     Decorations and names, types, constants and global variables move to their
//                                     sections; whatever follows a line "; functions:" goes after %main.
//   ; env: vulkan1.1                  the target environment (this is the default)
//   ; check: OpIAdd %uint %x          a regular expression that the output must match, after the previous match
//   ; check-not: OpIMul               a regular expression that the output must not match
//   ; count: OpLoad == 2              how often an opcode occurs: ==, <= or >=
//   ; unchanged                       the passes must leave the module alone
//   ; refused: loop header            the passes must fail, with a message that matches
//
// In the output that checks see, results keep their names from the fixture, and new ones are numbered.
// Every fixture is validated before and after each pass, and run on the interpreter to see that behaviour is kept.
// No pass may give it a form that consumers cannot take.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const SECTIONS = [
  ["capabilities", /^Op(Capability|Extension)\b/],
  ["modes", /^OpExecutionMode/],
  ["names", /^Op(Member)?Name\b/],
  ["decorations", /^Op(Member)?Decorate/],
  ["globals", /= Op(Type|Constant|SpecConstant|Undef|Variable (?!\S+ Function))/],
  ["variables", /= OpVariable/],
] as const;

/** Puts a function body, with the declarations among it, into a prelude. */
export function withPrelude(prelude: string, text: string): string {
  const [body, functions = ""] = text.split(/^; functions:$/m);
  const parts: Record<string, string[]> = { body: [], functions: [] };
  for (const [home, source] of Object.entries({ body, functions })) {
    for (const line of source.split("\n").map((each) => each.trim())) {
      const section = SECTIONS.find(([, pattern]) => !line.startsWith(";") && pattern.test(line))?.[0] ?? home;
      const name = section === "variables" && home === "functions" ? home : section;
      parts[name] ??= [];
      parts[name].push(line);
    }
  }
  if (!/^Op(Return|Kill|Unreachable|Branch)/.test(parts.body.findLast((line) => /^[%O]/.test(line)) ?? "")) {
    parts.body.push("OpReturn");
  }
  const frame = readFileSync(`test/support/preludes/${prelude}.spvasm`, "utf8");
  return frame.replace(/^; <(\w+)>$/gm, (_, name) => (parts[name] ?? []).join("\n"));
}

function parseFixture(name: string, text: string) {
  const all = (key: string) => [...text.matchAll(new RegExp(`^; ${key}: (.*)$`, "gm"))].map((match) => match[1].trim());
  const [prelude] = all("prelude");
  return {
    name,
    text: prelude ? withPrelude(prelude, text) : text,
    flags:
      all("passes")
        .join(" ")
        .match(/(?:[^\s"]|"[^"]*")+/g)
        ?.map((flag) => flag.replaceAll('"', "")) ?? [],
    env: all("env")[0] ?? "vulkan1.1",
    checks: all("check"),
    absent: all("check-not"),
    counts: all("count").map((line) => line.split(/\s+/)),
    unchanged: /^; unchanged$/m.test(text),
    refused: all("refused")[0],
  };
}

export type Fixture = ReturnType<typeof parseFixture>;

export function fixturesIn(directory: string): Fixture[] {
  return (readdirSync(directory, { recursive: true }) as string[])
    .filter((file) => file.endsWith(".spvasm"))
    .sort()
    .map((file) => parseFixture(file, readFileSync(join(directory, file), "utf8")));
}
