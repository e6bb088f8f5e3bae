// Optimizes every shaders/*.spv into built/.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { formatDiagnostic, Optimizer, SpirvError } from "spirv-ts-opt";

const optimizer = new Optimizer({ flags: ["-O"], targetEnv: "vulkan1.3" });
mkdirSync("built", { recursive: true });
for (const file of readdirSync("shaders").filter((name) => name.endsWith(".spv"))) {
  try {
    writeFileSync(`built/${file}`, optimizer.run(readFileSync(`shaders/${file}`)));
  } catch (error) {
    if (!(error instanceof SpirvError)) throw error;
    for (const diagnostic of error.diagnostics) console.error(formatDiagnostic(diagnostic, { file }));
    process.exitCode = 1;
  }
}
