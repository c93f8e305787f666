import { isNeedCostly, SECOND, type Need } from '../../contract/index.ts';

const FRESH_MS = 2 * SECOND;
const MAX_INTERVAL_MS = 30 * SECOND;
const MAX_RESULTS = 5000;

interface ProbeResult {
  met: boolean;
  at: number;
  tookMs: number;
  /** When `met` last changed. */
  since: number;
}

export interface ProbeCacheParts {
  now: () => number;
  /** Asks for the runner to be woken no later than this time. */
  wakeBy: (at: number) => void;
  onChange: () => void;
  /** A rejection counts as unmet. */
  probe: (need: Need) => Promise<boolean>;
}

/** How long until an unmet need is probed again. For a costly need, the interval grows while it stays unmet. */
function retryAfterMs(need: Need, { at, since, tookMs }: ProbeResult): number {
  return tookMs + (isNeedCostly(need) ? Math.min(FRESH_MS + (at - since) / 4, MAX_INTERVAL_MS) : FRESH_MS);
}

/** The latest probe result of each distinct need. A need is probed only while nothing else keeps a job from starting. */
export class ProbeCache {
  readonly #parts: ProbeCacheParts;
  readonly #results = new Map<string, ProbeResult>();
  readonly #probing = new Set<string>();

  constructor(parts: ProbeCacheParts) {
    this.#parts = parts;
  }

  /** The result of the latest probe, however old. It starts no probe. */
  lastKnown(need: Need): boolean | undefined {
    return this.#results.get(JSON.stringify(need))?.met;
  }

  /** Whether every need has a fresh result that is met. If not, it starts a probe or schedules a wake for the next one. */
  confirm(needs: Need[]): boolean {
    const now = this.#parts.now();
    // A fast probe's result must stay fresh until the slowest probe ends, or the needs would never be met together.
    const freshMs =
      FRESH_MS +
      2 * needs.reduce((sum, need) => sum + (this.#results.get(JSON.stringify(need))?.tookMs ?? 0), 0);
    // In order, so that a check is not run before the drive or network that it depends on is there.
    return needs.every((need) => {
      const result = this.#results.get(JSON.stringify(need));
      const until =
        result && result.at <= now
          ? result.at + Math.ceil(result.met ? freshMs : retryAfterMs(need, result))
          : now;
      if (now >= until) void this.#refresh(need);
      else if (!result?.met) this.#parts.wakeBy(until);
      return now < until && result?.met === true;
    });
  }

  /** Forces new probes, as when a user has just plugged in a drive and starts a drain. */
  clear(): void {
    this.#results.clear();
  }

  async #refresh(need: Need): Promise<void> {
    const key = JSON.stringify(need);
    if (this.#probing.has(key)) return;
    this.#probing.add(key);
    const startedAt = this.#parts.now();
    const met = await this.#parts.probe(need).catch(() => false);
    this.#probing.delete(key);

    const [at, before] = [this.#parts.now(), this.#results.get(key)];
    if (this.#results.size >= MAX_RESULTS) this.clear();
    // Capped, because the computer may have slept during the probe.
    const tookMs = Math.min(Math.max(0, at - startedAt), MAX_INTERVAL_MS);
    this.#results.set(key, {
      met,
      at,
      tookMs,
      since: before?.met === met ? Math.min(before.since, at) : at,
    });
    if (before?.met !== met) this.#parts.onChange();
    this.#parts.wakeBy(at);
  }
}
