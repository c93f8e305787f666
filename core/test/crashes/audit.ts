import Database from 'better-sqlite3';
import type { JobDetail, Run } from '../../src/contract/index.ts';
import type { JobRequest } from './load.ts';

/** What a job's own runs wrote to the log. */
export interface Trace {
  starts: { parent: number; engineKills: number; outlivedEngine: boolean; ended: boolean }[];
  overlaps: number;
  /** How many times the job started again although the keeper of its previous start had not been killed. */
  needlessRepeats: number;
}

export const emptyTrace = (): Trace => ({ starts: [], overlaps: 0, needlessRepeats: 0 });

/** The time just before and just after a kill. */
export interface TimeSpan {
  from: number;
  to: number;
}

/** A job as Lull reports it. */
export type ReportedJob = JobDetail & { outputIsWhole: boolean };

/** A command whose parent is one of the `reapers` lost its keeper before it could log the keeper's id. */
export function readLog(log: string, reapers: number[]): Map<string, Trace> {
  const traces = new Map<string, Trace>();
  const killed = new Set(reapers);
  let engineKills = 0;
  for (const line of log.split('\n').filter(Boolean)) {
    const [event, subject = '', parent] = line.split(' ');
    if (event === 'engine-killed') engineKills += 1;
    else if (event === 'keeper-killed') killed.add(Number(subject));
    else {
      const trace = traces.get(subject) ?? emptyTrace();
      traces.set(subject, trace);
      const latest = trace.starts.at(-1);
      if (event === 'overlap') trace.overlaps += 1;
      else if (event === 'start') {
        if (latest && !killed.has(latest.parent)) trace.needlessRepeats += 1;
        trace.starts.push({ parent: Number(parent), engineKills, outlivedEngine: false, ended: false });
      } else if (latest) {
        latest.ended = true;
        latest.outlivedEngine = latest.engineKills < engineKills;
      }
    }
  }
  return traces;
}

/** Compares the request and Lull's report with what the job itself logged. Returns the faults. */
export function auditJob(
  request: JobRequest,
  reported: ReportedJob[],
  trace: Trace,
  keeperKills: TimeSpan[],
): string[] {
  const [job] = reported;
  const { starts, overlaps, needlessRepeats } = trace;
  const lostRuns = job?.runs.filter(({ outcome }) => outcome === 'lost') ?? [];
  const gaveUp = lostRuns.length >= (request.onCrash === 'fail' ? 1 : 3);
  const sawKill = ({ startedAt, endedAt }: Run): boolean =>
    keeperKills.some(({ from, to }) => to >= Date.parse(startedAt) && from <= Date.parse(endedAt ?? ''));
  const expected = request.exitCode === 0 ? 'succeeded' : 'failed';

  const checks: [broken: unknown, fault: string][] = [
    [request.accepted && !job, 'was accepted, and is lost'],
    [!job && starts.length > 0, 'ran, and Lull has no record of it'],
    [reported.length > 1, 'was stored twice'],
    [overlaps > 0, 'ran twice at once'],
    [needlessRepeats > 0, 'was repeated, though its keeper was not killed'],
    [request.onCrash === 'fail' && starts.length > 1, 'was repeated in spite of --on-crash fail'],
    [job && starts.length > job.attempts, 'started more often than Lull says'],
    [!lostRuns.every(sawKill), 'lost a run during which no keeper was killed'],
    [gaveUp && job?.state !== 'failed', `is ${job?.state} after it was given up`],
  ];
  if (job && !gaveUp) {
    checks.push(
      [!starts.at(-1)?.ended, 'never ran to its end'],
      [
        job.state !== expected || job.exitCode !== request.exitCode,
        `should exit ${request.exitCode}, and is ${job.state} with ${job.exitCode} (${job.reason})`,
      ],
      [!job.outputIsWhole, 'has lost its output'],
    );
  }
  return checks.flatMap(([broken, fault]) => (broken ? [`${request.tag} ${fault}`] : []));
}

/** Opens the catalog read-only, so that the write-ahead log is left for Lull to recover. */
export function auditCatalog(file: string): string[] {
  let db: Database.Database | undefined;
  try {
    db = new Database(file, { readonly: true, timeout: 30_000 });
    const result = String(db.pragma('integrity_check(1)', { simple: true }));
    if (result !== 'ok') return [`The catalog is damaged: ${result}`];
    return db.prepare('PRAGMA foreign_key_check').get()
      ? ['A row of the catalog refers to a missing one']
      : [];
  } catch (error) {
    return [`The catalog cannot be read: ${String(error)}`];
  } finally {
    db?.close();
  }
}
