function processMilliseconds(): number {
  const host: Partial<NodeJS.Process> | undefined = globalThis.process;
  const { user = 0, system = 0 } = host?.cpuUsage?.() ?? {};
  return (user + system) / 1000;
}

/**
 * The CPU time of some work on this thread, which Node 20 does not tell. The wall clock adds waiting to it, and the
 * process's CPU time adds other threads, V8's compiler among them, so this takes the lesser. Where the second is too
 * coarse to move, or absent as in a browser, the first must do.
 */
export function cpuMillisecondsOf(work: () => unknown): number {
  const [cpuBefore, start] = [processMilliseconds(), performance.now()];
  work();
  const elapsed = performance.now() - start;
  return Math.min(elapsed, processMilliseconds() - cpuBefore || elapsed);
}
