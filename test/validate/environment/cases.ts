import type { Case } from "./case.js";
import { extensionCases, imageCases, memoryCases, synchronizationCases } from "./code-cases.js";
import { decorationCases, interfaceCases, layoutCases, stageCases } from "./interface-cases.js";
import { kernelCases } from "./kernel-cases.js";
import { machineLearningCases } from "./machine-learning-cases.js";
import { rareFaultCases } from "./rare-fault-cases.js";
import { extendedSetCases, heapLayoutCases, longVectorCases, scatteredCases } from "./recent-cases.js";
import { heapCases, vendorImageCases, vendorShaderCases } from "./vendor-cases.js";

export const CASES: Readonly<Record<string, readonly Case[]>> = {
  memory: memoryCases,
  images: imageCases,
  synchronization: synchronizationCases,
  extensions: extensionCases,
  vendorImages: vendorImageCases,
  vendorShaders: vendorShaderCases,
  machineLearning: machineLearningCases,
  heaps: heapCases,
  heapLayouts: heapLayoutCases,
  longVectors: longVectorCases,
  sets: extendedSetCases,
  scattered: scatteredCases,
  rareFaults: rareFaultCases,
  kernels: kernelCases,
  stages: stageCases,
  decorations: decorationCases,
  layouts: layoutCases,
  interfaces: interfaceCases,
};
