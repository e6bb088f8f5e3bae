import { type LogSetup, setupOf, trialRecord } from "../../lab/search/log.js";
import { planSearch, type SearchPlan, type Shard } from "../../lab/search/plan.js";
import type { Rejection } from "../../lab/search/referee.js";
import { DEFAULT_TRIALS, localMeasurer, runSearch, type SearchResult, trialLimit } from "../../lab/search/search.js";
import type { Standings } from "../../lab/search/standings.js";
import { STRATEGIES, type StrategyName } from "../../lab/search/strategies.js";
import { describeRejection } from "../../lab/search/summary.js";
import type { SearchControl } from "../../lab/search/trial-loop.js";
import { DEFAULT_MEMORY_BYTES } from "../../lab/sharing/memory.js";
import { defaultSearchPasses } from "../../lab/space.js";
import { formatNumber } from "../../lab/table.js";
import { choiceRow, countRow, parsedRow, switchRow, valueRow } from "../../pipeline/option-table.js";
import { passes } from "../../pipeline/pipeline.js";
import { settingFlags } from "../../pipeline/settings.js";
import { fail } from "../../spirv/diagnostic.js";
import { quoted } from "../../spirv/strings.js";
import { Progress, printError } from "../messages.js";
import { isTerminal, STDERR } from "../streams.js";
import { givenOrRecipes, readExperiment, readSubjects, withoutSkipped } from "./experiment.js";
import { loadObjective, OBJECTIVE_ROW } from "./objective.js";
import { COMMON_ROWS, EXPERIMENT, JOBS_ROW, type JobFlags } from "./options.js";
import { checkOutputs } from "./outputs.js";
import { warn } from "./presentation.js";
import { type CheckFlags, checkRows, checkSettingsOf, Reproducers } from "./reproducers.js";
import { SearchLog } from "./search-log.js";
import { SEARCH_OUTPUT_ROWS, type SearchOutputFlags, writeSearchOutputs } from "./search-output.js";
import { WorkerMeasurer } from "./search-pool.js";
import type { CommandLine, SubCommand } from "./sub-command.js";
import { threadCount } from "./tasks.js";

interface SearchFlags extends CheckFlags, JobFlags, SearchOutputFlags {
  readonly trials?: number;
  readonly time?: number;
  readonly seed: number;
  readonly strategy: StrategyName;
  readonly objective: string;
  readonly passes?: string;
  readonly fromScratch?: boolean;
  readonly maxLength?: number;
  readonly depth?: number;
  readonly holdOut?: number;
  readonly memory: number;
  readonly log?: string;
  readonly shard?: Shard;
}

const MEGABYTE = 2 ** 20;
const STOP_SIGNALS = { SIGINT: 130, SIGTERM: 143 } as const;

export const SEARCH: SubCommand<SearchFlags> = {
  ...EXPERIMENT,
  name: "search",
  summary: "Look for the best order of passes, starting from the built-in recipes or from the FLAGs.",
  rows: [
    ...SEARCH_OUTPUT_ROWS,
    countRow("--trials", "trials", 1, `Stop after N trials: ${DEFAULT_TRIALS} if no limit is given.`),
    parsedRow("--time SECONDS", "time", "Stop after this long.", parseDecimal),
    countRow("--seed", "seed", 0, "The seed of every random choice."),
    choiceRow("--strategy", "strategy", Object.keys(STRATEGIES) as StrategyName[], "How to search."),
    OBJECTIVE_ROW,
    {
      ...valueRow("--passes A,B,...", "passes", "The passes to choose from. The default is all that only optimize."),
      takesFlags: true,
    },
    switchRow("--from-scratch", "fromScratch", "Start from no passes at all."),
    countRow("--max-length", "maxLength", 1, "Let no edit make an order longer than N passes.", 1000),
    countRow("--depth", "depth", 1, "The longest sequence of exhaustive search. The default is 2.", 32),
    parsedRow(
      "--hold-out FRACTION",
      "holdOut",
      "The part of the modules to report on only. The default is 0.5.",
      parseDecimal,
    ),
    countRow("--memory", "memory", 0, "The cap on shared work, in megabytes; 0 shares none."),
    valueRow("--log FILE", "log", "Append each trial to FILE, and resume from it if it exists."),
    parsedRow("--shard I/N", "shard", "Do part I of N of the search, counted from 1.", parseShard),
    JOBS_ROW,
    ...checkRows("each order that takes the lead"),
    ...COMMON_ROWS,
  ],
  defaults: {
    seed: 1,
    strategy: "hill-climbing",
    objective: "bytes",
    memory: DEFAULT_MEMORY_BYTES / MEGABYTE,
    jobs: 1,
  },
  run: searchCommand,
};

function parseDecimal(text: string, flag: string): number {
  return /^\d*\.?\d+$/.test(text)
    ? Number(text)
    : fail("usage/argument", `${flag} takes a number, not ${quoted(text)}`);
}

function parseShard(text: string): Shard {
  const [, index, count] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  fail("usage/argument", `--shard takes I/N, with I from 1 to N, not ${quoted(text)}`);
}

async function searchCommand(flags: SearchFlags, line: CommandLine): Promise<void> {
  const experiment = readExperiment(line);
  const { hasPasses, registry } = experiment;
  if (flags.fromScratch && hasPasses) fail("usage/search", "--from-scratch leaves no use for passes to start from");
  checkOutputs([flags.best, flags.html, flags.log], [...experiment.sources, flags.verifyInputs, flags.objective]);
  const checks = checkSettingsOf(flags, experiment);
  const reproducers = new Reproducers(flags);
  const objective = await loadObjective(flags.objective);
  const subjects = await readSubjects(experiment, objective);
  if (subjects.length === 0) return;
  const names = flags.passes?.split(/[\s,]+/).filter((name) => name !== "");
  const pool = names ? passes(...names.map((name) => name.replace(/^--/, ""))) : defaultSearchPasses(registry);
  const { strategy, seed, maxLength, depth, holdOut, shard } = flags;
  const plan = planSearch(subjects, {
    strategy,
    seed,
    maxLength,
    depth,
    holdOut,
    shard,
    ...checks,
    registry,
    objective,
    starts: flags.fromScratch ? [{ name: "start", pipeline: [] }] : givenOrRecipes(experiment),
    passes: withoutSkipped(pool, experiment),
    memoryBytes: flags.memory * MEGABYTE,
  });
  const inputFlags = settingFlags({ ...experiment.validation, skipValidation: experiment.settings.skipValidation });
  const setup = { ...setupOf(plan), inputFlags };
  const result = await runInterruptibly(plan, setup, flags, ({ module, reproducer }) => {
    if (module !== undefined && reproducer) reproducers.save(module, reproducer, experiment.settings);
  });
  writeSearchOutputs(flags, experiment.operands.join(" "), setup, result);
}

/** The first Ctrl-C ends the search with its best so far; a second one ends the process. */
async function runInterruptibly(
  plan: SearchPlan,
  setup: LogSetup,
  flags: SearchFlags,
  save: (rejection: Rejection) => void,
): Promise<SearchResult> {
  const shard = `${plan.shard.index}/${plan.shard.count}`;
  const log = flags.log === undefined ? undefined : new SearchLog(flags.log, setup, shard);
  const stop = new AbortController();
  for (const [signal, status] of Object.entries(STOP_SIGNALS)) {
    process.once(signal, () => {
      process.exitCode = status;
      stop.abort();
    });
  }
  const limits = { trials: flags.trials, seconds: flags.time };
  const progress = new SearchProgress(trialLimit(plan, limits));
  const control: SearchControl = {
    ...limits,
    signal: stop.signal,
    recall: (index, pipeline) => log?.recall(index, pipeline),
    onTrial(trial, standings) {
      log?.append(trialRecord(trial));
      progress.update(trial.index, standings);
    },
    onRejection(rejection) {
      log?.reject(rejection);
      progress.clear();
      warn("search/rejected", describeRejection(rejection));
      save(rejection);
    },
  };
  const jobs = threadCount(flags.jobs);
  const workers =
    jobs > 1 ? new WorkerMeasurer(plan, { passFiles: flags.loadPass, objective: flags.objective }, jobs) : undefined;
  try {
    const result = await runSearch(plan, workers ?? localMeasurer(plan), control);
    const { best, check, baselines } = result;
    if (check) log?.append({ type: "winner", index: best.trial.index, check, baselines });
    return result;
  } finally {
    progress.clear();
    await workers?.close();
  }
}

/** A line that is redrawn on a terminal, and repeated now and then in a job's log. */
class SearchProgress extends Progress {
  private readonly onTerminal = isTerminal(STDERR);
  private lastShown = performance.now();

  constructor(private readonly limit: number | undefined) {
    super();
  }

  update(index: number, { leaders }: Standings): void {
    if (performance.now() - this.lastShown < (this.onTerminal ? 100 : 10_000)) return;
    this.lastShown = performance.now();
    const text = `trial ${index + 1}${this.limit ? ` of ${this.limit}` : ""}, best ${formatNumber(leaders[0]?.score)}`;
    if (this.onTerminal) this.show(text);
    else printError(`${text}\n`);
  }
}
