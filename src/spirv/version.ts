/** SPIR-V versions as the header's version word encodes them (§2.3), so they compare as numbers. */
export enum Version {
  V1_0 = 0x10000,
  V1_1 = 0x10100,
  V1_2 = 0x10200,
  V1_3 = 0x10300,
  V1_4 = 0x10400,
  V1_5 = 0x10500,
  V1_6 = 0x10600,
  /** Later than every version: the feature needs an extension or, as a last version, was never removed. */
  Never = 0x3fffffff,
}

export function parseVersion(text: string): Version {
  const dot = text.indexOf(".");
  return (Number(text.slice(0, dot)) << 16) | (Number(text.slice(dot + 1)) << 8);
}

export function versionText(version: number): string {
  return `${(version >> 16) & 0xff}.${(version >> 8) & 0xff}`;
}
