import type { RunOutcome } from '../../contract/index.ts';
import type { QueueContext, Route } from '../../queue/context.ts';
import type { StoredEnding } from '../../queue/outcome.ts';
import { settle } from '../../queue/run/settle.ts';
import { recordLosses, type RecoveredJob } from '../../queue/store/recovery-log.ts';
import type { RunFiles } from '../../tasks/output/run-files.ts';
import { messagesRefused } from './events.ts';
import { Outbox, type Handover } from './outbox.ts';
import { Roster } from './roster.ts';

export interface DeskParts {
  context: QueueContext;
  files: RunFiles;
  /** Told once a run's settlement is committed. */
  onSettled: (run: { runId: number; jobId: number; outcome: RunOutcome; outputBytes: number }) => void;
}

export interface Verdict {
  handover: Handover;
  ending: StoredEnding;
  /** What its worker says, if one has answered. */
  ran?: { worker: string; startedAt: number; endedAt: number };
}

/** The engine's side of one route, apart from its connection: the books that it keeps. */
export class Desk {
  readonly context: QueueContext;
  readonly files: RunFiles;
  readonly route: Route;
  readonly outbox: Outbox;
  readonly roster = new Roster();
  refused = 0;
  lastRefusal: string | null = null;
  readonly #onSettled: DeskParts['onSettled'];

  constructor({ context, files, onSettled }: DeskParts, route: Route) {
    this.context = context;
    this.files = files;
    this.route = route;
    this.outbox = new Outbox(context, route);
    this.#onSettled = onSettled;
  }

  /** Settles them all in one commit. A run that has ended already is left as it is. */
  settle(verdicts: Verdict[]): void {
    if (verdicts.length === 0) return;
    const { context, outbox } = this;
    context.catalog.transact(() => {
      const losses: RecoveredJob[] = [];
      for (const { handover, ending, ran } of verdicts) {
        const { runId, jobId, name } = handover;
        const startedAt = ran ? outbox.markStarted(handover, ran.worker, ran.startedAt) : 0;
        const endedAt = ran
          ? Math.min(startedAt + Math.max(0, ran.endedAt - ran.startedAt), context.now())
          : context.now();
        const plan = settle(context, runId, ending, { endedAt });
        outbox.markEnded(handover);
        if (!plan) continue;
        if (plan.outcome === 'lost') losses.push({ jobId, name, settlement: plan });
        const settled = { runId, jobId, outcome: plan.outcome, outputBytes: ending.outputBytes ?? 0 };
        context.catalog.afterCommit(() => this.#onSettled(settled));
      }
      if (losses.length > 0) recordLosses(context, losses, 'worker');
    });
  }

  /** Reports a message that was not acted on. A flood of them makes one line of a notice. */
  refuse(what: string, amount = 1): void {
    const { catalog } = this.context;

    const repeats = what === this.lastRefusal;
    this.refused += amount;
    this.lastRefusal = what;
    catalog.transact(() => {
      catalog.emit(messagesRefused, { queue: this.route.queue, what, amount, repeats });
      catalog.mark('refusals');
    });
  }
}
