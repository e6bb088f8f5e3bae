// What a run does that leaves no trace in its outputs here, and yet decides whether it works on a device.
import type { Value } from "../eval/value.js";

/** Bounds the memory that one group's accesses take. */
const MAX_REMEMBERED = 1 << 18;

/** One descriptor of a binding. */
export interface Descriptor {
  /** Such as "set 0 binding 1". */
  readonly binding: string;
  /** NaN if the index is undefined or out of bounds. */
  readonly element: number;
}

/** Loading the handle of an image or sampler, or touching what a descriptor describes. Higher implies lower. */
export enum Use {
  Handle = 1,
  Contents,
}

/** How far an access says that its descriptor may differ among invocations. */
export enum Marking {
  /** NonUniform is on the operand that names the resource, as Vulkan asks. */
  OnOperand,
  /** It is only on something that the operand is made from, which some drivers follow. */
  OnTheWay,
  None,
}

/** How the lanes of a subgroup wrote one place with one instruction. */
export enum Turns {
  /** A subgroup operation lay between one lane's store and the next. */
  OneAtATime = 1,
  /** Lanes that execute together stored different values. */
  Together = 2,
  /** Nothing ordered the stores. */
  Racing = 4,
}

/** One execution of a store by one lane. */
export interface Store {
  readonly lane: number;
  /** Equal for lanes that execute it together. */
  readonly instance: string;
  /** How many subgroup operations had been performed. */
  readonly epoch: number;
  readonly value: Value;
}

export class Conduct {
  /** By binding and element. */
  readonly uses = new Map<string, Map<number, Use>>();
  /** By use and binding, the weakest marking of an access whose lanes named different descriptors. */
  readonly divergences: Record<Use, Map<string, Marking>> = { [Use.Handle]: new Map(), [Use.Contents]: new Map() };
  /** By place. */
  readonly turns = new Map<string, Turns>();
  /** Whether there was too much to remember, so that `divergences` and `turns` may lack something. */
  isPartial = false;
  /** The first element that each dynamic instance of an access named. */
  private readonly elements = new Map<string, number>();
  /** The last store by each instruction to each place. */
  private readonly stores = new Map<string, Store>();

  noteUse({ binding, element }: Descriptor, use: Use): void {
    let elements = this.uses.get(binding);
    if (!elements) {
      elements = new Map();
      this.uses.set(binding, elements);
    }
    if ((elements.get(element) ?? 0) < use) elements.set(element, use);
  }

  /** `instance` is equal for the lanes of a subgroup that execute an access together. */
  noteIndex({ binding, element }: Descriptor, use: Use, marking: Marking, instance: string): void {
    const first = this.elements.get(instance);
    if (first === undefined) {
      if (this.elements.size < MAX_REMEMBERED) this.elements.set(instance, element);
      else this.isPartial = true;
    } else if (first !== element && marking > (this.divergences[use].get(binding) ?? Marking.OnOperand)) {
      this.divergences[use].set(binding, marking);
    }
  }

  /** `instruction` names the store and the subgroup. */
  noteStore(instruction: string, place: string, store: Store): void {
    const key = `${instruction} ${place}`;
    const last = this.stores.get(key);
    if (last || this.stores.size < MAX_REMEMBERED) this.stores.set(key, store);
    else this.isPartial = true;
    if (!last || last.lane === store.lane) return;
    if (last.instance === store.instance && isSameData(last.value, store.value)) return;
    const unlessTogether = last.epoch === store.epoch ? Turns.Racing : Turns.OneAtATime;
    const turns = last.instance === store.instance ? Turns.Together : unlessTogether;
    this.turns.set(place, (this.turns.get(place) ?? 0) | turns);
  }

  /** Forgets what only the invocations that have ended could meet. */
  endGroup(): void {
    this.elements.clear();
    this.stores.clear();
  }
}

/** A way in which a run breaks a rule that the original kept. */
export interface Lapse {
  readonly output: string;
  readonly expected: string;
  readonly actual: string;
  /** Whether some run does the thing in question. */
  showsIn(run: Conduct): boolean;
}

export function lapsesOf(original: Conduct, other: Conduct): Lapse[] {
  const ofLanes = original.isPartial ? [] : [...divergences(other), ...collisions(original, other)];
  return [...uses(other), ...ofLanes].filter((lapse) => !lapse.showsIn(original));
}

/** With a partially bound set, a descriptor need be valid only if it is used. */
function* uses(run: Conduct): Generator<Lapse> {
  for (const [binding, elements] of run.uses) {
    for (const [element, use] of elements) {
      const which = Number.isNaN(element) ? " at an index out of bounds" : element ? ` element ${element}` : "";
      const usedAt = (other: Conduct, at: number): boolean => (other.uses.get(binding)?.get(at) ?? 0) >= use;
      yield {
        output: `the descriptor of ${binding}${which}`,
        expected: "unused",
        actual: "used, though it need not be bound",
        showsIn: (other) => usedAt(other, element) || usedAt(other, Number.NaN),
      };
    }
  }
}

/** VUID-RuntimeSpirv-subgroupSize-10149 and its neighbours. */
function* divergences(run: Conduct): Generator<Lapse> {
  for (const use of [Use.Contents, Use.Handle]) {
    for (const [binding, marking] of run.divergences[use]) {
      yield {
        output: `the index into ${binding}`,
        expected: "uniform or NonUniform",
        actual: "different among invocations that run together, without NonUniform",
        showsIn: (other) => (other.divergences[use].get(binding) ?? Marking.OnOperand) >= marking,
      };
    }
  }
}

function* collisions(original: Conduct, run: Conduct): Generator<Lapse> {
  for (const [place, turns] of run.turns) {
    if (!(turns & Turns.Together) || original.turns.get(place) !== Turns.OneAtATime) continue;
    yield {
      output: place,
      expected: "written by one invocation at a time",
      actual: "written by several at once",
      showsIn: (other) => ((other.turns.get(place) ?? 0) & Turns.Together) !== 0,
    };
  }
}

/** A stored pointer counts as different from any other. */
function isSameData(a: Value, b: Value): boolean {
  return Array.isArray(a) && Array.isArray(b) ? a.every((part, i) => isSameData(part, b[i])) : a === b;
}
