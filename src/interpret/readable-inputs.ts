import { entryPoints } from "../ir/entry-points.js";
import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { blockTypeOf, storageOf } from "../ir/pointers.js";
import { isDescriptorStorage } from "../legality/descriptors.js";
import { fail } from "../spirv/diagnostic.js";
import { Op, StorageClass } from "../spirv/enums.js";
import { printable, quoted } from "../spirv/strings.js";
import { closest } from "../spirv/suggest.js";
import { Code } from "./code.js";
import { dictionaryOf } from "./dictionary.js";
import { execute } from "./execute.js";
import { type InputSpec, Inputs } from "./inputs.js";
import { bindingName } from "./resources.js";

const MAX_LISTED = 12;

/** The sources that some module can read. */
class Readable {
  /** With the offsets that it has, if those are few and known. */
  readonly sources = new Map<string, Set<string> | undefined>();
  /** The sources that have siblings, as "image set 0 binding 1" has "image set 0 binding 1 element 2". */
  private readonly families = new Set<string>();
  /** False if some entry point cannot be started, so that its inputs are not known. */
  isComplete = true;

  constructor(modules: readonly ReadonlyIr[], spec: InputSpec) {
    for (const ir of modules) this.addModule(ir, spec);
  }

  has(name: string): boolean {
    return this.sources.has(name) || this.families.has(name.replace(/ (element|from) [1-9]\d*$/, ""));
  }

  private addModule(ir: ReadonlyIr, spec: InputSpec): void {
    const [code, dictionary] = [new Code(ir), dictionaryOf(ir)];
    for (const variable of code.program.variables) if (ir.hasUses(variable)) this.addResource(ir, variable);
    if (dictionary.usesAddresses) this.add("memory", true);
    for (const entry of entryPoints(ir)) {
      // A run reads its stage's inputs and its specialization constants before its first instruction.
      const inputs = new Inputs(spec, dictionary, true);
      this.isComplete &&= execute(code, entry, inputs, 0).halt?.reason === "step-limit";
      for (const [name, read] of Object.entries(inputs.recorded().values ?? {})) {
        this.sources.set(name, new Set([...(this.sources.get(name) ?? []), ...Object.keys(read)]));
      }
    }
  }

  private addResource(ir: ReadonlyIr, variable: Inst): void {
    const storage = storageOf(ir, variable);
    if (storage === StorageClass.PushConstant) this.add("push constants", false);
    if (!isDescriptorStorage(storage)) return;
    const [name, type] = [bindingName(ir, variable), blockTypeOf(ir, variable)];
    const isHandle = (part: Inst): boolean => ir.op(part) >= Op.TypeImage && ir.op(part) <= Op.TypeSampledImage;
    if (!isHandle(type)) this.add(name, false);
    if (!ir.types.contains(type, isHandle)) return;
    const isMany = !isHandle(ir.types.pointee(ir.typeOf(variable)));
    this.add(`image ${name}`, isMany);
    if (ir.op(type) === Op.TypeImage) this.add(`texels of image ${name}`, isMany);
  }

  private add(name: string, hasSiblings: boolean): void {
    this.sources.set(name, undefined);
    if (hasSiblings) this.families.add(name);
  }
}

/** Refuses a name or a component under `values` that none of the modules can read, unless the name is `optional`. */
export function checkInputsAreRead(modules: readonly ReadonlyIr[], spec: InputSpec): void {
  const given = Object.entries(spec.values ?? {}).filter(([name]) => !spec.optional?.includes(name));
  if (given.length === 0) return;
  const readable = new Readable(modules, spec);
  for (const [name, values] of readable.isComplete ? given : []) {
    if (!readable.has(name)) fail("inputs/unread", `nothing reads the input ${quoted(name)}${hint(name, readable)}`);
    const offsets = readable.sources.get(name);
    const extra = offsets && Object.keys(typeof values === "object" ? values : [values]).find((at) => !offsets.has(at));
    if (offsets && extra !== undefined) {
      fail(
        "inputs/unread",
        `nothing reads component ${extra} of the input ${quoted(name)}, which has ${[...offsets].join(", ")}`,
      );
    }
  }
}

function hint(name: string, { sources }: Readable): string {
  const names = [...sources.keys()];
  const meant = names.find((each) => each.endsWith(` ${name}`)) ?? closest(name.replace(/^gl_/, ""), names);
  if (meant !== undefined) return `; did you mean ${quoted(meant)}?`;
  const listed = names
    .slice(0, MAX_LISTED)
    .map((each) => `"${each}"`)
    .join(", ");
  return `; the module reads ${printable(listed) || "no inputs"}${names.length > MAX_LISTED ? " and more" : ""}`;
}
