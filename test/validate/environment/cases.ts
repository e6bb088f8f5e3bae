import type { Case } from "./case.js";
import { extensionCases, imageCases, memoryCases, synchronizationCases } from "./code-cases.js";
import { decorationCases, interfaceCases, layoutCases, stageCases } from "./interface-cases.js";

export const CASES: Readonly<Record<string, readonly Case[]>> = {
  memory: memoryCases,
  images: imageCases,
  synchronization: synchronizationCases,
  extensions: extensionCases,
  stages: stageCases,
  decorations: decorationCases,
  layouts: layoutCases,
  interfaces: interfaceCases,
};
