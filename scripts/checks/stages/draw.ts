import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { decode } from "../../../src/format/decode.js";
import { entryPoints } from "../../../src/ir/entry-points.js";
import { blockTypeOf, storageOf } from "../../../src/ir/pointers.js";
import { bindingOf, descriptorVariables, setOf } from "../../../src/passes/resources/variables.js";
import { Decoration, ExecutionModel, Op, StorageClass } from "../../../src/spirv/enums.js";

const TIMEOUT_MILLISECONDS = 60_000;
/** As VkShaderStageFlagBits. The other stages have the bit of their execution model's number. */
const MESH_BIT = 0x80;
/** As VkDescriptorType. */
const HANDLE_TYPES: Partial<Record<Op, number>> = { [Op.TypeSampler]: 0, [Op.TypeSampledImage]: 1, [Op.TypeImage]: 2 };
const [UNIFORM_BUFFER, STORAGE_BUFFER] = [6, 7];

/** The picture that each version of a pipeline draws through vkstages.c. The first version decides the resources. */
export function drawPipelines(runner: string, versions: readonly (readonly string[])[]): Float32Array[] {
  const scene = new Set(versions[0].flatMap(sceneOf));
  const pictureOf = (files: readonly string[]): string => `${files[0]}.picture`;
  const draws = versions.flatMap((files) => [...files.map(stageOf), `draw:${pictureOf(files)}`]);
  execFileSync(runner, [...scene, ...draws], { stdio: "pipe", timeout: TIMEOUT_MILLISECONDS });
  return versions.map((files) => new Float32Array(new Uint8Array(readFileSync(pictureOf(files))).buffer));
}

function stageOf(file: string): string {
  const [{ model }] = entryPoints(decode(readFileSync(file)));
  return `stage:${model === ExecutionModel.MeshEXT ? MESH_BIT : 1 << model}:${file}`;
}

function sceneOf(file: string): string[] {
  const ir = decode(readFileSync(file));
  const bindings = descriptorVariables(ir).map((variable) => {
    const isUniform =
      storageOf(ir, variable) === StorageClass.Uniform &&
      ir.decorations.has(blockTypeOf(ir, variable), Decoration.Block);
    const type = HANDLE_TYPES[ir.op(blockTypeOf(ir, variable))] ?? (isUniform ? UNIFORM_BUFFER : STORAGE_BUFFER);
    return `binding:${setOf(ir, variable)}:${bindingOf(ir, variable)}:${type}`;
  });
  const [entry] = entryPoints(ir);
  const attributes = (entry.model === ExecutionModel.Vertex ? entry.interface : [])
    .filter(
      (variable) => storageOf(ir, variable) === StorageClass.Input && ir.decorations.has(variable, Decoration.Location),
    )
    .map((variable) => `attribute:${ir.decorations.value(variable, Decoration.Location)}`);
  return [...bindings, ...attributes];
}
