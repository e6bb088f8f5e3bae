// Preloaded into a command, so that its last line of output is its peak resident memory in kilobytes.
if (require("node:worker_threads").isMainThread) process.on("exit", () => console.log(process.resourceUsage().maxRSS));
