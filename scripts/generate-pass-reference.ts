// Usage, from the repository's root: node scripts/run.mjs scripts/generate-pass-reference.ts
import { writeFileSync } from "node:fs";
import { passReference } from "./pass-reference.js";

writeFileSync("docs/passes.md", passReference());
