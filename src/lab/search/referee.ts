import type { Coverage } from "../../interpret/plan.js";
import { passStepsOf } from "../../pipeline/pipeline.js";
import type { Reproducer } from "../../pipeline/reproducer.js";
import { resolveStep } from "../../pipeline/runner.js";
import type { Subject } from "../evaluator.js";
import { hasWatchedPass, OrderChecker, type OrderFault } from "../order-checker.js";
import { isOwnPass } from "../space.js";
import type { SearchPlan } from "./plan.js";
import type { Trial } from "./trial.js";

/** A leading order that failed, gave an invalid module or changed behaviour when it was run afresh. */
export interface Rejection {
  readonly index: number;
  /** It begins with the name of the module. */
  readonly reason: string;
  /** The pass at fault, if it is one of your own. No order that has it can win. */
  readonly barred?: string;
  readonly module?: string;
  readonly reproducer?: Reproducer;
}

/** How far the winner's outputs are known to be right. */
export interface WinnerCheck {
  /** The number of modules whose output is valid and showed no difference. */
  readonly tested: number;
  /** In total over those that changed. */
  readonly coverage: Coverage;
  readonly notChecked: readonly { readonly module: string; readonly reason: string }[];
}

/** Why a trial cannot win, if some rejection says so. */
export function objectionTo(trial: Trial, rejections: readonly Rejection[]): string | undefined {
  for (const { index, reason, barred } of rejections) {
    if (index === trial.index) return reason;
    if (barred !== undefined && passStepsOf(trial.pipeline).some(({ name }) => name === barred)) {
      return `it has --${barred}, which failed in trial ${index}`;
    }
  }
  return undefined;
}

/** Decides which orders may win. */
export class Referee {
  readonly rejections: Rejection[] = [];
  private readonly checkers = new Map<Subject, OrderChecker>();

  constructor(
    private readonly plan: SearchPlan,
    private readonly onRejection?: (rejection: Rejection) => void,
  ) {}

  /** For a trial that would take the lead. A wrong pass tends to score well, and would draw the whole search after it. */
  screen(trial: Trial): Rejection | undefined {
    if (!hasWatchedPass(trial.pipeline, this.plan.settings)) return undefined;
    for (const subject of this.plan.tuning) {
      const fault = this.checkerOf(subject).screen(trial.pipeline);
      if (fault) return this.rejectFault(trial, subject, fault);
    }
    return undefined;
  }

  /** For the leader at the end, on every module. Undefined if it is rejected. */
  confirm(trial: Trial): WinnerCheck | undefined {
    let [tested, reached, blocks] = [0, 0, 0];
    const notChecked: { module: string; reason: string }[] = [];
    for (const subject of [...this.plan.tuning, ...this.plan.heldOut]) {
      const result = this.checkerOf(subject).check(trial.pipeline);
      // A checker holds its module and its runs, and is seldom needed again.
      this.checkers.delete(subject);
      if (result.verdict === "failed") return void this.rejectFault(trial, subject, result);
      if (result.verdict === "unknown") notChecked.push({ module: subject.name, reason: result.reason });
      else {
        tested++;
        reached += result.coverage?.reached ?? 0;
        blocks += result.coverage?.blocks ?? 0;
      }
    }
    return { tested, coverage: { reached, blocks }, notChecked };
  }

  reject(rejection: Rejection): Rejection {
    this.rejections.push(rejection);
    this.onRejection?.(rejection);
    return rejection;
  }

  private rejectFault({ index }: Trial, { name }: Subject, { reason, reproducer }: OrderFault): Rejection {
    const pass = reproducer && resolveStep(reproducer.step, this.plan.settings.registry).pass;
    const barred = pass && isOwnPass(pass) ? pass.name : undefined;
    return this.reject({ index, reason: `${name}: ${reason}`, barred, module: name, reproducer });
  }

  private checkerOf(subject: Subject): OrderChecker {
    const checker = this.checkers.get(subject) ?? new OrderChecker(subject, this.plan.settings);
    this.checkers.set(subject, checker);
    return checker;
  }
}
