import type { Pass } from "../pass.js";
import { resolveBindingConflicts, switchDescriptorSet } from "./bindings.js";
import { convertToSampledImage } from "./convert-to-sampled-image.js";
import { eliminateDeadInputComponents } from "./dead-input-components.js";
import {
  descriptorArrayScalarReplacement,
  descriptorCompositeScalarReplacement,
  descriptorScalarReplacement,
} from "./descriptor-scalar-replacement.js";
import { graphicsRobustAccess } from "./robust-access.js";
import { splitCombinedImageSampler } from "./split-combined-samplers.js";
import { structPacking } from "./struct-packing.js";
import { replaceVariableDescriptorIndex } from "./variable-descriptor-index.js";

export const resourcesPasses: readonly Pass[] = [
  switchDescriptorSet,
  resolveBindingConflicts,
  convertToSampledImage,
  eliminateDeadInputComponents,
  descriptorScalarReplacement,
  descriptorArrayScalarReplacement,
  descriptorCompositeScalarReplacement,
  graphicsRobustAccess,
  splitCombinedImageSampler,
  structPacking,
  replaceVariableDescriptorIndex,
];
