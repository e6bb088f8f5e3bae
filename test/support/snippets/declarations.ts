/** Lines of assembly that declare `%name`, separated by semicolons, from the parts of the name. */
type Declare = (name: string, ...parts: string[]) => string;

const FIXED: Readonly<Record<string, string>> = {
  void: "OpTypeVoid",
  bool: "OpTypeBool",
  int: "OpTypeInt 32 1",
  uint: "OpTypeInt 32 0",
  uchar: "OpTypeInt 8 0; OpCapability Int8",
  ushort: "OpTypeInt 16 0; OpCapability Int16",
  long: "OpTypeInt 64 1; OpCapability Int64",
  ulong: "OpTypeInt 64 0; OpCapability Int64",
  half: "OpTypeFloat 16; OpCapability Float16",
  float: "OpTypeFloat 32",
  double: "OpTypeFloat 64; OpCapability Float64",
  bfloat: "OpTypeFloat 16 BFloat16KHR; OpCapability BFloat16TypeKHR",
  efloat: "OpTypeFloat 8 Float8E4M3EXT; OpCapability Float8EXT",
  true: "OpConstantTrue %bool",
  sampler: "OpTypeSampler",
  event: "OpTypeEvent",
  deviceEvent: "OpTypeDeviceEvent",
  queue: "OpTypeQueue",
  accel: "OpTypeAccelerationStructureKHR; OpCapability RayQueryKHR",
  rayQuery: "OpTypeRayQueryKHR",
  hitObjectNV: "OpTypeHitObjectNV",
  hitObjectEXT: "OpTypeHitObjectEXT",
  words: "OpTypeRuntimeArray %uint; OpDecorate %words ArrayStride 4",
  action: "OpTypeFunction %void",
};

const MATRIX_USES = ["A", "B", "C"];
const RESOURCE_CLASSES = ["Uniform", "StorageBuffer", "UniformConstant"];

function image(name: string, dim: string, traits: string): string {
  const has = (trait: string): number => Number(traits.includes(trait));
  const type = /_(u?int|ulong|half|void)/.exec(traits)?.[1] ?? "float";
  const format = /_(R\w*?\d+[a-z]*)(_|$)/.exec(traits)?.[1] ?? "Unknown";
  const sampled = has("Storage") ? 2 : has("Either") ? 0 : 1;
  return `%${name} = OpTypeImage %${type} ${dim} ${has("Depth")} ${has("Array")} ${has("MS")} ${sampled} ${format}`;
}

function variable(name: string, storage: string, type: string): string {
  const binding = `; OpDecorate %${name} DescriptorSet 0; OpDecorate %${name} Binding 0`;
  return `%${name} = OpVariable %ptr_${storage}_${type} ${storage}${RESOURCE_CLASSES.includes(storage) ? binding : ""}`;
}

const PATTERNS: readonly (readonly [RegExp, Declare])[] = [
  [/^([a-z]+)_(-?\d+)$/, (name, type, value) => `%${name} = OpConstant %${type} ${value}`],
  [/^mat(\d)x(\d)$/, (name, columns, rows) => `%${name} = OpTypeMatrix %float${rows} ${columns}`],
  [/^([a-z]+)([2-4])$/, (name, type, count) => `%${name} = OpTypeVector %${type} ${count}`],
  [/^array(\d+)_(.+)$/, (name, length, type) => `%${name} = OpTypeArray %${type} %uint_${length}`],
  [/^runtime_(.+)$/, (name, type) => `%${name} = OpTypeRuntimeArray %${type}`],
  [/^struct_(.+)$/, (name, type) => `%${name} = OpTypeStruct %${type}`],
  [/^sparse_(.+)$/, (name, type) => `%${name} = OpTypeStruct %uint %${type}`],
  [
    /^block_(.+)$/,
    (name, type) => `%${name} = OpTypeStruct %${type}; OpDecorate %${name} Block; OpMemberDecorate %${name} 0 Offset 0`,
  ],
  [/^image_([^_]+)(.*)$/, image],
  [/^sampled_(.+)$/, (name, rest) => `%${name} = OpTypeSampledImage %image_${rest}`],
  [
    /^coop([ABC])(\d+)x(\d+)_(.+)$/,
    (name, use, rows, columns, type) =>
      `%${name} = OpTypeCooperativeMatrixKHR %${type} %uint_3 %uint_${rows} %uint_${columns} ` +
      `%uint_${MATRIX_USES.indexOf(use)}; OpCapability VulkanMemoryModel`,
  ],
  [
    /^coopNV(\d+)x(\d+)_(.+)$/,
    (name, rows, columns, type) =>
      `%${name} = OpTypeCooperativeMatrixNV %${type} %uint_3 %uint_${rows} %uint_${columns}`,
  ],
  [
    /^long(\d+)_(.+)$/,
    (name, count, type) => `%${name} = OpTypeVectorIdEXT %${type} %uint_${count}; OpCapability CooperativeVectorNV`,
  ],
  [/^ptr_([^_]+)_(.+)$/, (name, storage, type) => `%${name} = OpTypePointer ${storage} %${type}`],
  [/^untyped_(.+)$/, (name, storage) => `%${name} = OpTypeUntypedPointerKHR ${storage}`],
  [/^var_([^_]+)_(.+)$/, variable],
  [
    /^in_([^_]+)_(.+)$/,
    (name, storage, type) => `%${name} = OpAccessChain %ptr_${storage}_${type} %var_${storage}_block_${type} %uint_0`,
  ],
  [/^address_(.+)$/, (name, type) => `%${name} = OpConvertUToPtr %ptr_PhysicalStorageBuffer_${type} %ulong_64`],
  [/^some_(.+)$/, (name, type) => `%${name} = OpUndef %${type}`],
  [/^null_(.+)$/, (name, type) => `%${name} = OpConstantNull %${type}`],
  [/^spec_(.+)$/, (name, type) => `%${name} = OpSpecConstant %${type} 2`],
];

/**
 * The declaration that a name spells out, such as `float4`, `uint_3`, `array2_float`, `ptr_Private_int`,
 * `var_Uniform_block_float`, `image_2D_Array_Storage` or `some_float4` (a value that is not a constant).
 */
export function declarationOf(name: string): string {
  if (Object.hasOwn(FIXED, name)) return `%${name} = ${FIXED[name]}`;
  for (const [pattern, declare] of PATTERNS) {
    const match = pattern.exec(name);
    if (match) return declare(name, ...match.slice(1));
  }
  throw new Error(`the snippet neither defines %${name} nor spells out what it is`);
}
