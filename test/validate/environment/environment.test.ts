import { describe, expect, test } from "vitest";
import { decode } from "../../../src/format/decode.js";
import { diagnoseIr } from "../../../src/validate/validate.js";
import { assembleSnippet } from "../../support/snippets/snippet.js";
import { type Case, edited } from "./case.js";
import { CASES } from "./cases.js";

/** Each fault or warning as its code and VUID. */
function faultsOf(snippet: string, options: Case["options"]): string[] {
  const ir = decode(assembleSnippet(snippet, options.targetEnv));
  return diagnoseIr(ir, options).map(({ code, vuid }) => `${code} ${vuid ?? ""}`);
}

describe.each(Object.entries(CASES))("%s", (_, cases) => {
  for (const { valid, options, edits } of cases) {
    test(valid, () => {
      expect(faultsOf(valid, options)).toEqual([]);
      for (const edit of edits) {
        expect(faultsOf(edited(valid, edit), options).join("\n"), `"${edit[0]}" to "${edit[1]}"`).toContain(edit[2]);
      }
    });
  }
});
