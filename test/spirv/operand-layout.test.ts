import { expect, test } from "vitest";
import { Op } from "../../src/spirv/enums.js";
import { describeImport, instructions } from "../../src/spirv/grammar.js";
import { traitsOf } from "../../src/spirv/opcodes.js";
import { IRREGULAR, idEnd, layoutOf, literalAmongIds } from "../../src/spirv/operand-layout.js";
import { OperandClassifier } from "../../src/spirv/operands.js";
import { Random } from "../../src/spirv/random.js";

const imports = ["GLSL.std.450", "OpenCL.std", "NonSemantic.DebugPrintf"].map(describeImport);
const classifier = new OperandClassifier({ importOf: (set) => imports[set % 4], caseWords: (id) => 1 + (id & 1) });

test("a layout, remembered or not, says what a walk through the grammar says", () => {
  const random = new Random(1);
  const disagreements: string[] = [];
  let regular = 0;
  for (const { value: op, name } of instructions.all()) {
    for (let round = 0; round < (op < 400 ? 400 : 40); round++) {
      // The decoder refuses half a pair itself.
      const count = op === Op.Phi ? 2 * random.below(4) : random.below(8);
      const words = Int32Array.from({ length: count }, () => (random.chance(0.1) ? 0x61616161 : random.below(12)));
      const layout = layoutOf(classifier, op, traitsOf(op), words, 0, count);
      if (layout === IRREGULAR) continue;
      regular++;
      const fault = classifier.classify(op, words, 0, count);
      const agrees = (_, i) => classifier.isId(i) === (i < idEnd(layout) && i !== literalAmongIds(layout));
      if (fault || !words.every(agrees)) disagreements.push(`${name} ${words.join(" ")}`);
    }
  }
  expect(disagreements).toEqual([]);
  expect(regular).toBeGreaterThan(10_000);
});
