import { SUBGROUP_SIZE, type Thread } from "./thread.js";

/**
 * Runs the threads of one workgroup, quad or patch to their end. Each runs alone until it has to wait, so the order of
 * memory accesses between threads depends only on barriers and subgroup operations, and not on the shape of the code.
 */
export function runThreads(threads: readonly Thread[]): void {
  do {
    for (let first = 0; first < threads.length; first += SUBGROUP_SIZE) {
      runSubgroup(threads.slice(first, first + SUBGROUP_SIZE));
    }
  } while (release(threads.filter((thread) => thread.waitsFor)));
}

/** Returns when every thread has ended or stands at a workgroup barrier. */
function runSubgroup(threads: readonly Thread[]): void {
  do {
    for (const thread of threads) if (!thread.waitsFor) advance(thread);
  } while (release(hindmost(threads.filter((thread) => thread.waitsFor?.gathering.scope === "subgroup"))));
}

function release(group: readonly Thread[]): boolean {
  if (group.length === 0) return false;
  group[0].machine.epoch++;
  group[0].waitsFor?.gathering.perform(group);
  for (const thread of group) thread.waitsFor = undefined;
  return true;
}

function advance(thread: Thread): void {
  const { registers, machine } = thread;
  const { reached, meter } = machine;
  let segment = thread.segment;
  thread.segment = undefined;
  while (segment) {
    meter.spend(segment.cost);
    reached[segment.block] = 1;
    const { steps } = segment;
    for (let i = 0; i < steps.length; i++) steps[i](registers, thread);
    segment = segment.exit(registers, thread);
  }
}

/** The threads that have come least far. Letting those go first gives maximal reconvergence. */
function hindmost(waiting: readonly Thread[]): Thread[] {
  let group: Thread[] = [];
  let least: number[] = [];
  for (const thread of waiting) {
    const progress = thread.waitsFor ? thread.progressAt(thread.waitsFor.site) : [];
    const at = progress.findIndex((step, index) => step !== least[index]);
    if (at < 0) group.push(thread);
    else if (group.length === 0 || progress[at] < least[at]) [group, least] = [[thread], progress];
  }
  return group;
}
