// Usage, from the repository's root: node scripts/run.mjs scripts/generate-api-reference.ts
import { writeFileSync } from "node:fs";
import { apiReference } from "./api-reference.js";

writeFileSync("docs/reference.md", apiReference());
