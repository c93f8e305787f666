import { isNeedCostly, MINUTE, SECOND, type Need } from '../../contract/index.ts';
import type { GateVerdict, LaneHead, QueueContext } from '../../queue/context.ts';
import { LEVELS } from '../../queue/priority-picker.ts';
import { confirmGate } from '../../queue/store/gates.ts';
import { nextDueAt, restoreFirstDue, restoreLanes, setLaneAside } from '../../queue/store/lane-heads.ts';
import { startStopwatch, type Clock } from '../../timers/clock.ts';
import { needProbed } from './events.ts';
import { keyOf, ProbeCache, type ProbeResult } from './probe-cache.ts';
import { classOf, waitForRoomMs, type ProbeClass, type RunningProbe } from './probe-limits.ts';
import type { Finding } from './probe.ts';

const FRESH_MS = 2 * SECOND;
const MAX_INTERVAL_MS = 30 * SECOND;
/** A job keeps its slot for twice as long as its probe last took, plus this. */
const HOLD_MS = SECOND / 2;
/** A queue looks at this many of its waiting lanes in each round, so thousands of them cost no more than hundreds. */
const LANES_PER_ROUND = 50;
const ROUND_MS = SECOND / 4;

/** The groups that lanes are set aside in, in the order in which they get room for a probe. */
const GROUPS: [name: string, ProbeClass][] = [
  ...LEVELS.map((level): [string, ProbeClass] => [`first ${level}`, 'first']),
  ['again', 'again'],
  ['slow', 'slow'],
  ['cheap', 'cheap'],
];

export interface NeedMonitorParts {
  context: QueueContext;
  clock: Clock;
  stopping: AbortSignal;
  /** Asks for a step of the runner no later than this. */
  wakeIn: (delayMs: number) => void;
  onChange: () => void;
  /** Never throws or rejects. */
  probe: (need: Need) => Finding | Promise<Finding>;
}

/** How long until an unmet need is probed again. For a costly need, the interval grows while it stays unmet. */
function retryAfterMs(need: Need, { at, since, tookMs, hungMount }: ProbeResult): number {
  const backsOff = isNeedCostly(need) && hungMount === undefined;
  return tookMs + (backsOff ? Math.min(FRESH_MS + (at - since) / 4, MAX_INTERVAL_MS) : FRESH_MS);
}

/**
 * Decides whether a job's needs hold as it is claimed. A lane that must wait is set aside, so that claims do not pay
 * for it. Only a claim starts a probe, so a need is probed only while nothing else keeps a job from starting.
 */
export class NeedMonitor {
  readonly #parts: NeedMonitorParts;
  readonly #results = new ProbeCache();
  /** `isOutdated`: something that can change the answer has happened since it began. */
  readonly #probing = new Map<string, RunningProbe & { isOutdated: boolean }>();
  readonly #costly = new Set<RunningProbe>();
  readonly #rounds = new Map<string, { endsAt: number; lanesLeft: number }>();
  /** Due times are on this clock, so that setting the wall time back strands no lane. */
  readonly #elapsedMs: () => number;

  constructor(parts: NeedMonitorParts) {
    this.#parts = parts;
    this.#elapsedMs = startStopwatch(parts.clock);
  }

  /** The result of the latest probe, however old. It starts no probe. */
  lastKnown(need: Need): Finding | undefined {
    return this.#results.get(keyOf(need));
  }

  /** With `isClaim`, a job may start on the answer, which uses up the results of its cheap needs. */
  confirm(needs: Need[], lane: LaneHead, isClaim: boolean): GateVerdict {
    // A fast probe's result must stay fresh until the slowest probe ends, or the needs would never be met together.
    const freshMs =
      FRESH_MS + 2 * needs.reduce((sum, need) => sum + (this.#results.get(keyOf(need))?.tookMs ?? 0), 0);
    // In order, so that a check is not run before the drive or network that it depends on is there.
    for (const need of needs) {
      const verdict = this.#confirmOne(need, lane, freshMs);
      if (verdict !== 'open') return verdict;
    }
    if (isClaim)
      this.#parts.context.catalog.afterCommit(() => {
        for (const need of needs) if (!isNeedCostly(need)) this.#results.expire(keyOf(need));
      });
    return 'open';
  }

  /** Probes again for the queue's lanes that are due, as far as the limits allow, and arranges the next look. */
  review(queue: string, readyBy: number): void {
    const { context, clock, wakeIn } = this.#parts;
    const round = this.#roundOf(queue);
    for (const [group, probeClass] of GROUPS) {
      // A costly probe is limited by its room, and thousands of cheap ones must not use up its turn.
      const budget = probeClass === 'cheap' ? round : { lanesLeft: LANES_PER_ROUND };
      for (let dueAt; (dueAt = nextDueAt(context, queue, group)) !== null;) {
        const roomInMs = waitForRoomMs(probeClass, [...this.#costly], clock.now());
        const waitMs = Math.max(dueAt - this.#elapsedMs(), roomInMs);
        if (waitMs > 0 || budget.lanesLeft === 0) {
          if (waitMs < Infinity) wakeIn(Math.max(waitMs, ROUND_MS));
          break;
        }
        budget.lanesLeft -= 1;
        const lane = restoreFirstDue(context, queue, group);
        if (lane && lane.runAt <= readyBy && confirmGate(context, lane, false) === 'open') wakeIn(0);
      }
    }
  }

  /** Call when a job with these needs has ended, since it may have changed them. */
  expire(needs: Need[]): void {
    for (const key of needs.map(keyOf)) {
      this.#results.expire(key);
      const probe = this.#probing.get(key);
      if (probe) probe.isOutdated = true;
      else restoreLanes(this.#parts.context, key);
    }
  }

  /** Forces new probes, as when a user has just plugged in a drive and starts a drain. */
  clear(): void {
    this.#results.clear();
    for (const probe of this.#probing.values()) probe.isOutdated = true;
    restoreLanes(this.#parts.context);
    this.#parts.wakeIn(0);
  }

  #roundOf(queue: string): { lanesLeft: number } {
    const now = this.#elapsedMs();
    const current = this.#rounds.get(queue);
    if (current && now < current.endsAt) return current;
    const round = { endsAt: now + ROUND_MS, lanesLeft: LANES_PER_ROUND };
    this.#rounds.set(queue, round);
    return round;
  }

  #confirmOne(need: Need, lane: LaneHead, freshMs: number): GateVerdict {
    const { context, clock, wakeIn } = this.#parts;
    const [key, now] = [keyOf(need), clock.now()];
    const setAside = (forMs: number): GateVerdict => {
      const probeClass = classOf(need, this.#results.get(key));
      const group = probeClass === 'first' ? `first ${lane.priority}` : probeClass;
      setLaneAside(context, lane, { group, key, dueAt: this.#elapsedMs() + forMs });
      return 'set-aside';
    };

    const last = this.#results.get(key);
    if (last && !last.isExpired && last.at <= now) {
      const leftMs = last.at + (last.met ? freshMs : retryAfterMs(need, last)) - now;
      if (leftMs > 0) return last.met ? 'open' : setAside(Math.ceil(leftMs));
    }
    if (!this.#probing.has(key)) {
      const probeClass = classOf(need, last);
      if (waitForRoomMs(probeClass, [...this.#costly], now) > 0) return setAside(0);
      const met = this.#probe(need, { class: probeClass, startedAt: now });
      if (met !== null) return met ? 'open' : setAside(FRESH_MS);
    }

    // Otherwise a younger job would take the slot each time, and the result would be stale before the next was free.
    const runningMs = Math.abs(now - (this.#probing.get(key)?.startedAt ?? now));
    const holdMs = last?.met ? HOLD_MS + 2 * last.tookMs - runningMs : 0;
    // The end of the probe restores the lane.
    if (holdMs <= 0) return setAside(MINUTE);
    wakeIn(holdMs);
    return 'probing';
  }

  /** Returns null if the answer comes later. */
  #probe(need: Need, started: RunningProbe): boolean | null {
    const { context, stopping, probe, wakeIn } = this.#parts;
    const key = keyOf(need);
    const finding = probe(need);
    if (!(finding instanceof Promise)) {
      this.#record(key, finding, started);
      // What can be asked at once is asked at each start.
      if (finding.met) this.#results.expire(key);
      return finding.met;
    }

    const running = { ...started, isOutdated: false };
    this.#probing.set(key, running);
    if (running.class !== 'cheap') this.#costly.add(running);
    if (running.class !== 'cheap') context.catalog.emit(needProbed, { key, met: null });
    void finding.then((found) => {
      this.#probing.delete(key);
      this.#costly.delete(running);
      if (stopping.aborted) return;
      if (!running.isOutdated) this.#record(key, found, running);
      restoreLanes(context, key);
      wakeIn(0);
    });
    return null;
  }

  #record(key: string, finding: Finding, { startedAt }: RunningProbe): void {
    const { context, clock, onChange, wakeIn } = this.#parts;
    const wasUnmet = this.#results.get(key)?.met === false;
    if (this.#results.record(key, finding, startedAt, clock.now())) onChange();
    context.catalog.emit(needProbed, { key, met: finding.met });
    if (!wasUnmet || !finding.met) return;
    restoreLanes(context, key);
    wakeIn(0);
  }
}
