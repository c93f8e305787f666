import { describeMountWait, describeNeed, type Need } from '../../contract/index.ts';
import { isMountHung } from '../../platform/user-files/hung-mounts.ts';
import { askPolicies, type GateVerdict, type LaneHead, type QueueContext, type Wait } from '../context.ts';
import { decodeGate, encodeGate, type Gate } from '../gate.ts';
import { PAUSED_BY_USER } from '../marks.ts';
import type { HungMount } from '../outcome.ts';

const RUNNING = `
  SELECT id AS value FROM jobs INDEXED BY jobs_by_schedule WHERE schedule = ? AND state = 'running' LIMIT 1`;

export function waitForTurn(jobId: number): Wait {
  return { reason: 'turn', words: `its turn after job ${jobId}`, on: { type: 'job', id: jobId } };
}

export function waitForNeeds(needs: Need[]): Wait {
  return { reason: 'need', words: needs.map(describeNeed).join(', and for ') };
}

export function waitForMount(mount: string): Wait {
  return { reason: 'mount', words: describeMountWait(mount) };
}

function whyHeld(context: QueueContext, gate: Gate): Wait | null {
  if (gate.paused) return PAUSED_BY_USER;
  const wait = askPolicies(context, (policy) => policy.whyGateClosed?.(gate));
  if (wait) return wait;
  if (gate.after) return { reason: 'after', words: 'another job' };
  if (gate.mount !== undefined && isMountHung(gate.mount)) return waitForMount(gate.mount);
  const ahead = gate.turn === undefined ? null : context.catalog.number(RUNNING, gate.turn);
  return ahead === null ? null : waitForTurn(ahead);
}

/** Returns null before the need's first probe, and false in a process that cannot probe needs. */
export function isNeedMet(context: QueueContext, need: Need): boolean | null {
  const met = askPolicies(context, (policy) => policy.isNeedMet?.(need));
  return met === undefined ? false : met;
}

/** Whether the job, its batch or its workflow is paused. */
export function isPaused(context: QueueContext, stored: string): boolean {
  const reason = stored === '' ? undefined : whyHeld(context, decodeGate(stored))?.reason;
  return reason === 'job-paused' || reason === 'batch-paused' || reason === 'workflow-paused';
}

/** Why a gate is closed, from what is already known. It starts no probe. */
export function whyGateClosed(context: QueueContext, stored: string): Wait | null {
  if (stored === '') return null;
  const gate = decodeGate(stored);
  const unmet = gate.needs?.find((need) => isNeedMet(context, need) === false);
  const held = whyHeld(context, gate);
  if (held || !unmet) return held;
  return askPolicies(context, (policy) => policy.whyNeedUnmet?.(unmet)) ?? waitForNeeds([unmet]);
}

/** Whether the lane's jobs may be claimed now. It starts the probes of their needs. */
export function confirmGate(context: QueueContext, lane: LaneHead, isClaim: boolean): GateVerdict {
  const gate = decodeGate(lane.gate);
  const { needs = [] } = gate;
  if (whyHeld(context, gate)) return 'closed';
  if (needs.length === 0) return 'open';
  return askPolicies(context, (policy) => policy.confirmNeeds?.(needs, lane, isClaim)) ?? 'closed';
}

export function withMountHold(stored: string, { path, holdsFolder }: HungMount): string {
  const gate = decodeGate(stored);
  const { needs = [] } = gate;
  const isGuarded = needs.some((need) => need.type === 'path' && need.path === path && need.mounted);
  // The usual cure for a dead share is to unmount it, and the job would then run in the bare mount point.
  if (holdsFolder && !isGuarded) gate.needs = [...needs, { type: 'path', path, mounted: true }];
  return encodeGate({ ...gate, mount: path });
}

/** Holds a job whose start met a hung mount, for as long as this process finds that mount hung. */
export function holdForMount({ catalog }: QueueContext, jobId: number, mount: HungMount): void {
  const stored = catalog.sql<string>('SELECT gate FROM jobs WHERE id = ?').pluck().get(jobId) ?? '';
  catalog.sql('UPDATE jobs SET gate = ? WHERE id = ?').run(withMountHold(stored, mount), jobId);
}

export function setHeld(
  { catalog }: QueueContext,
  job: { id: number; gate: string },
  held: Gate['held'],
): void {
  catalog
    .sql('UPDATE jobs SET gate = ? WHERE id = ?')
    .run(encodeGate({ ...decodeGate(job.gate), held }), job.id);
  catalog.mark('jobs');
}
