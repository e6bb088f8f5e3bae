import { type Limits, UNIVERSAL_LIMITS } from "../spirv/limits.js";
import { BOOLEAN, fields, type Shape, STRING, wholeNumber } from "../spirv/shape.js";

export type DescriptorKind = "buffer" | "image" | "sampler" | "tensor";

/** What a device's descriptors of one kind take in a descriptor heap, in bytes. */
export interface DescriptorLayout {
  readonly size: number;
  readonly alignment: number;
}

/** spirv-val's options. All are off by default, and the limits are the universal ones. */
export interface ValidateOptions {
  /** A name as `--target-env` takes it. The default is spv1.6. */
  readonly targetEnv?: string;
  readonly limits?: Partial<Limits>;
  readonly descriptorLayouts?: { readonly [Kind in DescriptorKind]?: DescriptorLayout };
  readonly relaxLogicalPointer?: boolean;
  readonly relaxBlockLayout?: boolean;
  readonly uniformBufferStandardLayout?: boolean;
  readonly scalarBlockLayout?: boolean;
  readonly workgroupScalarBlockLayout?: boolean;
  readonly skipBlockLayout?: boolean;
  readonly relaxStructStore?: boolean;
  readonly allowLocalSizeId?: boolean;
  readonly allowOffsetTextureOperand?: boolean;
  readonly allowVulkan32BitBitwise?: boolean;
  readonly beforeHlslLegalization?: boolean;
}

const LAYOUT = fields({ size: wholeNumber(1), alignment: wholeNumber(1) }, ["size", "alignment"]);

export const VALIDATE_SHAPE: Shape<ValidateOptions> = {
  targetEnv: STRING,
  limits: fields(Object.fromEntries(Object.keys(UNIVERSAL_LIMITS).map((key) => [key, wholeNumber()]))),
  descriptorLayouts: fields({ buffer: LAYOUT, image: LAYOUT, sampler: LAYOUT, tensor: LAYOUT }),
  relaxLogicalPointer: BOOLEAN,
  relaxBlockLayout: BOOLEAN,
  uniformBufferStandardLayout: BOOLEAN,
  scalarBlockLayout: BOOLEAN,
  workgroupScalarBlockLayout: BOOLEAN,
  skipBlockLayout: BOOLEAN,
  relaxStructStore: BOOLEAN,
  allowLocalSizeId: BOOLEAN,
  allowOffsetTextureOperand: BOOLEAN,
  allowVulkan32BitBitwise: BOOLEAN,
  beforeHlslLegalization: BOOLEAN,
};
