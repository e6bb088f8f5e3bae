// Random graphics pipelines in GLSL, whose stages pass one another every kind of varying and read only some of it.
// Until it is interpolated, every value is a small multiple of a power of two, so that no rounding can change an index.
import { Random } from "../../../src/spirv/random.js";

export type StageName = "vert" | "tesc" | "tese" | "geom" | "mesh" | "frag";

const CHAINS: readonly (readonly StageName[])[] = [
  ["vert", "frag"],
  ["vert", "tesc", "tese", "frag"],
  ["vert", "frag"],
  ["vert", "geom", "frag"],
  ["mesh", "frag"],
  ["vert", "tesc", "tese", "geom", "frag"],
];

interface Type {
  readonly name: string;
  readonly locations: number;
  readonly isFlat: boolean;
  /** For an aggregate, how to reach each part. */
  readonly parts: readonly (readonly [selector: string, type: Type])[];
}

function vector(scalar: "float" | "int" | "uint" | "double", lanes: number): Type {
  const isFlat = scalar !== "float";
  if (lanes === 1) return { name: scalar, locations: 1, isFlat, parts: [] };
  const parts = [..."xyzw".slice(0, lanes)].map((lane) => [`.${lane}`, vector(scalar, 1)] as const);
  return {
    name: `${isFlat ? scalar[0] : ""}vec${lanes}`,
    locations: scalar === "double" && lanes > 2 ? 2 : 1,
    isFlat,
    parts,
  };
}

function sequence(name: string, element: Type, count: number): Type {
  const parts = Array.from({ length: count }, (_, index) => [`[${index}]`, element] as const);
  return { name, locations: count * element.locations, isFlat: element.isFlat, parts };
}

const FLOATS = [1, 2, 3, 4].map((lanes) => vector("float", lanes));
const STRUCT = "struct Pair { vec2 first; float second; };";
const TYPES: readonly Type[] = [
  ...FLOATS,
  ...FLOATS,
  vector("int", 3),
  vector("uint", 1),
  vector("double", 2),
  sequence("mat2", FLOATS[1], 2),
  sequence("mat3", FLOATS[2], 3),
  sequence("vec2[3]", FLOATS[1], 3),
  sequence("float[2]", FLOATS[0], 2),
  {
    name: "Pair",
    locations: 2,
    isFlat: false,
    parts: [
      [".first", FLOATS[1]],
      [".second", FLOATS[0]],
    ],
  },
];

/** A variable, or a block if it has several members. */
interface Varying {
  readonly name: string;
  readonly layout: string;
  readonly rate: "" | "patch" | "perprimitiveEXT";
  readonly members: readonly { readonly type: Type; readonly qualifier: string }[];
}

function varyingsFrom(stage: StageName, random: Random): Varying[] {
  const varyings: Varying[] = [];
  const member = (type: Type) => ({
    type,
    qualifier: type.isFlat ? "flat" : random.pick(["", "", "", "flat", "noperspective", "centroid"]),
  });
  for (let location = 0; location < 12; ) {
    const name = `${stage}${location}`;
    if (random.chance(0.15)) {
      varyings.push({
        name,
        layout: `location = ${location}`,
        rate: "",
        members: [{ type: FLOATS[0], qualifier: "" }],
      });
      varyings.push({
        name: `${name}b`,
        layout: `location = ${location++}, component = 1`,
        rate: "",
        members: [{ type: FLOATS[2], qualifier: "" }],
      });
      continue;
    }
    const special = stage === "tesc" ? "patch" : stage === "mesh" ? "perprimitiveEXT" : "";
    const rate = random.chance(0.3) ? special : "";
    const members = Array.from({ length: random.chance(0.25) ? 3 : 1 }, () => member(random.pick(TYPES)));
    varyings.push({
      name,
      layout: `location = ${location}`,
      rate,
      members: rate
        ? members.map(({ type }) => ({ type, qualifier: type.isFlat && stage === "mesh" ? "flat" : "" }))
        : members,
    });
    for (const { type } of members) location += type.locations;
  }
  return varyings;
}

class StageWriter {
  private readonly lines: string[] = [];
  private readonly temporaries: string[] = [];

  constructor(
    private readonly stage: StageName,
    private readonly inputs: readonly Varying[],
    private readonly outputs: readonly Varying[],
    private readonly random: Random,
  ) {}

  text(): string {
    const { stage, inputs, outputs } = this;
    const isMeshed = stage === "mesh" || inputs.some(({ rate }) => rate === "perprimitiveEXT");
    return [
      "#version 450",
      ...(isMeshed ? ["#extension GL_EXT_mesh_shader : require"] : []),
      STRUCT,
      ...inputs.map((varying) => this.declaration(varying, "in")),
      ...outputs.map((varying) => this.declaration(varying, "out")),
      this.main(),
    ].join("\n");
  }

  private main(): string {
    const corner = "vec4(vec2((id * 37) % 29, (id * 53) % 31) / 15.0 - 1.0, 0.5, 1) * (1.0 + float(id % 3))";
    switch (this.stage) {
      case "vert":
        return `void main() { int id = gl_VertexIndex; gl_Position = ${corner};\n${this.body("", "")} }`;
      case "mesh":
        return `layout(local_size_x = 3) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;
          void main() { int id = int(gl_GlobalInvocationID.x); uint own = gl_LocalInvocationIndex; SetMeshOutputsEXT(3, 1);
            gl_MeshVerticesEXT[own].gl_Position = ${corner};\n${this.body("", "[own]")}
            if (own == 0) { gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);\n${this.writes(true, "", "[0]")} } }`;
      case "tesc":
        return `layout(vertices = 3) out;
          void main() { int id = gl_InvocationID; gl_out[gl_InvocationID].gl_Position = gl_in[id].gl_Position;
            ${this.body("[id]", "[gl_InvocationID]")} barrier();
            if (id == 0) { ${this.readBack("[1]")} ${this.writes(true, "[2]", "")}
              gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 2.0; } }`;
      case "tese":
        return `layout(triangles) in;
          void main() { vec3 t = gl_TessCoord; int id = t.x > 0.4 ? 0 : t.y > 0.4 ? 1 : 2;
            gl_Position = t.x * gl_in[0].gl_Position + t.y * gl_in[1].gl_Position + t.z * gl_in[2].gl_Position;\n${this.body("[id]", "")} }`;
      case "geom":
        return `layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
          void main() { for (int id = 0; id < 3; id++) { gl_Position = gl_in[id].gl_Position;\n${this.body("[id]", "")} EmitVertex(); } }`;
      case "frag": {
        const sum = (): string => [1, 2, 3].map((weight) => `${weight}.0 * ${this.inputScalar("")}`).join(" + ");
        return `layout(location = 0) out vec4 colour;
          void main() { int id = int(gl_FragCoord.x); colour = vec4(${sum()}, ${sum()}, ${sum()}, ${sum()} + gl_FragCoord.y); }`;
      }
    }
  }

  private declaration(varying: Varying, direction: "in" | "out"): string {
    const { name, layout, rate, members } = varying;
    const arrayed = direction === "in" ? ["tesc", "tese", "geom"] : ["tesc", "mesh"];
    const suffix = arrayed.includes(this.stage) && rate !== "patch" ? "[]" : "";
    const start = `layout(${layout}) ${rate}`;
    if (members.length === 1)
      return `${start} ${members[0].qualifier} ${direction} ${members[0].type.name} ${name}${suffix};`;
    const fields = members.map(({ type, qualifier }, index) => `${qualifier} ${type.name} m${index};`).join(" ");
    return `${start} ${direction} Block_${name} { ${fields} } ${name}${suffix};`;
  }

  private body(from: string, to: string): string {
    for (let count = 0; count < 4; count++) {
      this.lines.push(`float t${count} = ${this.inputScalar(from)} * 0.5 + ${this.inputScalar(from)};`);
      this.temporaries.push(`t${count}`);
    }
    return this.writes(false, from, to);
  }

  private writes(isSpecial: boolean, from: string, to: string): string {
    for (const varying of this.outputs.filter(({ rate }) => (rate !== "") === isSpecial)) {
      for (const [place, type] of placesOf(varying, to)) this.write(place, type, from);
      if (this.stage !== "mesh" && !isSpecial && this.random.chance(0.2))
        this.temporaries.push(this.scalarIn(...this.random.pick(placesOf(varying, to))));
    }
    return this.lines.splice(0).join("\n");
  }

  private readBack(vertex: string): string {
    const varying = this.outputs.find(({ rate }) => rate === "");
    this.temporaries.push("other");
    return `float other = ${varying ? this.scalarIn(...placesOf(varying, vertex)[0]) : "1.0"};`;
  }

  private write(place: string, type: Type, from: string): void {
    const { random } = this;
    if (type.parts.length > 0 && random.chance(0.4)) {
      for (const [selector, part] of type.parts) this.write(place + selector, part, from);
    } else this.lines.push(`${place} = ${this.value(type, from)};`);
    const [selector, part] = type.parts[0] ?? ["", type];
    if (selector === "[0]" && random.chance(0.15)) this.lines.push(`${place}[id & 1] = ${this.value(part, from)};`);
    else if (random.chance(0.08))
      this.lines.push(`if ((id & 1) == 0) ${place}${selector} = ${this.value(part, from)};`);
  }

  private value(type: Type, from: string): string {
    const { random } = this;
    if (type.parts.length > 0)
      return `${type.name}(${type.parts.map(([, part]) => this.value(part, from)).join(", ")})`;
    const kind = random.below(4);
    return `${type.name}(${kind === 0 ? `${random.below(4)}.0` : kind === 1 ? random.pick(this.temporaries) : `${this.inputScalar(from)} + ${random.below(3)}.0`})`;
  }

  private inputScalar(vertex: string): string {
    const { random, inputs } = this;
    if (inputs.length === 0) return `float((id * ${1 + random.below(40)}) % 17) / 4.0`;
    const varying = random.pick(inputs);
    return this.scalarIn(...random.pick(placesOf(varying, varying.rate === "patch" ? "" : vertex)));
  }

  private scalarIn(place: string, type: Type): string {
    if (type.parts.length === 0) return `float(${place})`;
    const [selector, part] = this.random.pick(type.parts);
    return this.scalarIn(place + (selector.startsWith("[") && this.random.chance(0.1) ? "[id & 1]" : selector), part);
  }
}

function placesOf({ name, members }: Varying, vertex: string): [string, Type][] {
  return members.map(({ type }, index) => [`${name}${vertex}${members.length > 1 ? `.m${index}` : ""}`, type]);
}

/** The source of each stage. Seeds take turns among the kinds of pipeline. */
export function generatePipeline(seed: number): Map<StageName, string> {
  const random = new Random(seed);
  const sources = new Map<StageName, string>();
  let inputs: Varying[] = [];
  for (const stage of CHAINS[seed % CHAINS.length]) {
    const outputs = stage === "frag" ? [] : varyingsFrom(stage, random);
    sources.set(stage, new StageWriter(stage, inputs, outputs, random).text());
    inputs = outputs;
  }
  return sources;
}
