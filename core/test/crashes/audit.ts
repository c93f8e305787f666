import Database from 'better-sqlite3';
import type { JobDetail } from '../../src/contract/index.ts';
import type { Order } from './load.ts';

/** What a job's own runs wrote to the log. */
export interface Trace {
  /** `spared`: the run's keeper was never killed. */
  starts: { spared: boolean; outlivedEngine: boolean; ended: boolean }[];
  overlaps: number;
}

/** What Lull says of a job. */
export type Account = JobDetail & { outputIsWhole: boolean };

/** `killedParents`: the killed keepers, and whoever inherits their children. */
export function readLog(log: string, killedParents: Set<number>): Map<string, Trace> {
  const traces = new Map<string, Trace>();
  const engineKillsAtStart = new Map<string, number>();
  let engineKills = 0;
  for (const line of log.split('\n').filter(Boolean)) {
    const [event, tag = '', parent] = line.split(' ');
    if (event === 'engine-killed') {
      engineKills += 1;
      continue;
    }
    const trace = traces.get(tag) ?? { starts: [], overlaps: 0 };
    traces.set(tag, trace);
    const latest = trace.starts.at(-1);
    if (event === 'overlap') trace.overlaps += 1;
    else if (event === 'start') {
      trace.starts.push({ spared: !killedParents.has(Number(parent)), outlivedEngine: false, ended: false });
      engineKillsAtStart.set(tag, engineKills);
    } else if (latest) {
      latest.ended = true;
      latest.outlivedEngine = engineKillsAtStart.get(tag) !== engineKills;
    }
  }
  return traces;
}

/** Holds what was asked for and what Lull says against what the job itself wrote. */
export function auditJob(
  order: Order,
  accounts: Account[],
  trace: Trace,
  keeperKillTimes: number[],
): string[] {
  const [job] = accounts;
  const { starts, overlaps } = trace;
  const lostRuns = job?.runs.filter(({ outcome }) => outcome === 'lost') ?? [];
  const gaveUp = lostRuns.length >= (order.onCrash === 'fail' ? 1 : 3);
  const killedSince = (at: string): boolean => keeperKillTimes.some((killedAt) => killedAt >= Date.parse(at));
  const expected = order.exitCode === 0 ? 'succeeded' : 'failed';

  const checks: [broken: unknown, fault: string][] = [
    [order.accepted && !job, 'was accepted, and is lost'],
    [!job && starts.length > 0, 'ran, and Lull does not know it'],
    [accounts.length > 1, 'was stored twice'],
    [overlaps > 0, 'ran twice at once'],
    [starts.slice(0, -1).some(({ spared }) => spared), 'was repeated, though its keeper was not killed'],
    [order.onCrash === 'fail' && starts.length > 1, 'was repeated in spite of --on-crash fail'],
    [job && starts.length > job.attempts, 'started more often than Lull says'],
    [lostRuns.some(({ startedAt }) => !killedSince(startedAt)), 'lost a run, though no keeper was killed'],
    [gaveUp && job?.state !== 'failed', `is ${job?.state} after it was given up`],
    [gaveUp && starts.length === job?.attempts && starts.at(-1)?.spared, 'was given up under a live keeper'],
  ];
  if (job && !gaveUp) {
    checks.push(
      [!starts.at(-1)?.ended, 'never ran to its end'],
      [
        job.state !== expected || job.exitCode !== order.exitCode,
        `should exit ${order.exitCode}, and is ${job.state} with ${job.exitCode} (${job.reason})`,
      ],
      [!job.outputIsWhole, 'has lost its output'],
    );
  }
  return checks.flatMap(([broken, fault]) => (broken ? [`${order.tag} ${fault}`] : []));
}

/** It only reads, so the write-ahead log stays for Lull to recover. */
export function auditCatalog(file: string): string[] {
  let db: Database.Database | undefined;
  try {
    db = new Database(file, { readonly: true, timeout: 30_000 });
    const verdict = String(db.pragma('integrity_check(1)', { simple: true }));
    if (verdict !== 'ok') return [`The catalog is damaged: ${verdict}`];
    return db.prepare('PRAGMA foreign_key_check').get()
      ? ['A row of the catalog refers to a missing one']
      : [];
  } catch (error) {
    return [`The catalog cannot be read: ${String(error)}`];
  } finally {
    db?.close();
  }
}
