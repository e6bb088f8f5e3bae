// One way to get each diagnostic code that only a command gives, and no other test expects by name.
import { expect, test } from "vitest";
import { generateModule } from "../../src/lab/generate/generate.js";
import { type CommandName, workspace } from "../support/commands.js";
import { snippetText } from "../support/snippets/snippet.js";

const pass = (name: string, body: string) =>
  `functionPass({ name: "${name}", summary: "" }, (ir, fn) => ir.forEachInst(fn, (inst) => { ${body} }))`;
const PASSES = [
  pass("drop-stores", "if (ir.op(inst) === Op.Store) ir.erase(inst);"),
  pass("halt", "if (ir.op(inst) === Op.Return) ir.rewrite(inst, Op.Unreachable, []);"),
  pass("throw-up", 'throw new Error("no");'),
];
const FILES = {
  "a.spv": generateModule(3, 10),
  "b.spv": generateModule(4, 10),
  "library.spvasm": "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450",
  "guarded.spvasm": snippetText(
    `OpSelectionMerge %end None; OpBranchConditional %true %end %never; %never = OpLabel
    %x = OpLoad %int %in_Uniform_int; OpBranch %end; %end = OpLabel`,
    "spv1.6",
  ).replace("OpDecorate", 'OpName %var_Uniform_block_int "unread"\n$&'),
  "unread.json": '{ "values": { "unread": [1] } }',
  "wrong.mjs": `export default ({ functionPass, Op }) => [${PASSES}];`,
  "none.mjs": "export const answer = 42;",
  "empty/notes.txt": "",
  prose: "not JSON\nat all\n",
};
const WRONG = "--load-pass wrong.mjs";
const FEW = "--trials 30 --jobs 1";

function expectCode(code: string, { stdout, stderr }: { stdout: Buffer; stderr: string }): void {
  expect(`${stdout}${stderr}`).toContain(`[${code}]`);
}

test.each<[code: string, CommandName, line: string, input?: string]>([
  ["io/inputs", "lab", "run a.spv --inputs prose"],
  ["io/no-modules", "val", "empty"],
  ["io/write", "opt", "a.spv -o prose/a.spv"],
  ["inputs/unread", "lab", "run guarded.spvasm --inputs unread.json"],
  ["compare/failed", "lab", `compare a.spv ${WRONG} -p --throw-up`],
  ["report/pass", "lab", `report a.spv ${WRONG} --throw-up -o page.html`],
  ["run/entry-point", "lab", "run library.spvasm"],
  ["search/failed", "lab", `search a.spv ${WRONG} --passes throw-up,ccp ${FEW}`],
  ["search/rejected", "lab", `search a.spv ${WRONG} --passes drop-stores,ccp ${FEW} --verify-after-all`],
  ["search/no-result", "lab", `search a.spv ${WRONG} --passes throw-up --throw-up --trials 1`],
  ["run/halted", "lab", `ablate a.spv ${WRONG} --halt --objective executed`],
  ["log/record", "lab", "merge prose"],
  ["usage/command", "lab", "nothing"],
  ["usage/config", "opt", "-Oconfig=- a.spv -o out.spv", "# spirv-ts-opt pipeline, format 99\n"],
  ["usage/function", "lab", "cfg a.spv --function absent"],
  ["usage/inputs", "opt", "a.spv b.spv -o out.spv"],
  ["usage/load-pass", "opt", "--load-pass none.mjs a.spv -o out.spv"],
  ["usage/objective", "lab", "search a.spv --objective nothing"],
  ["usage/output", "as", "library.spvasm -o out.spvasm"],
  ["usage/work-request", "opt", "--persistent_worker", "not JSON\n"],
])("%s", (code, command, line, input) => expectCode(code, workspace(FILES).run(command, line, input)));

test("logs that cannot be merged", () => {
  const searched = workspace(FILES);
  searched.run("lab", "search a.spv --trials 4 --jobs 1 --shard 1/2 --log log");
  const log = searched.read("log").toString();
  const [header, ...trials] = log.trimEnd().split("\n");
  const changed = (change: (record) => void) => {
    const record = JSON.parse(header);
    change(record);
    return `${[JSON.stringify(record), ...trials].join("\n")}\n`;
  };
  const { run } = workspace({
    log,
    headless: `${trials.join("\n")}\n`,
    bare: `${header}\n`,
    newer: changed((record) => record.version++),
    other: changed((record) => record.setup.seed++),
  });
  for (const [code, logs] of [
    ["log/shards", "log"],
    ["log/header", "headless"],
    ["log/empty", "bare"],
    ["log/version", "newer"],
    ["log/mismatch", "log other"],
  ]) {
    expectCode(code, run("lab", `merge ${logs}`));
  }
});
