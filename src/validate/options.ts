import type { Limits } from "../spirv/limits.js";

/** spirv-val's options. All are off by default, and the limits are the universal ones. */
export interface ValidateOptions {
  /** A name as `--target-env` takes it. The default is spv1.6. */
  readonly targetEnv?: string;
  readonly limits?: Partial<Limits>;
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
