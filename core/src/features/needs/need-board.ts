import { isNeedCostly, SECOND, type Need } from '../../contract/index.ts';

const FRESH_MS = 2 * SECOND;
const LONGEST_REST_MS = 30 * SECOND;
const MAX_FINDINGS = 5000;

interface Finding {
  met: boolean;
  at: number;
  tookMs: number;
  /** Since when it has been as it is. */
  since: number;
}

export interface NeedBoardParts {
  now: () => number;
  /** Asks for the runner to be woken by this time. */
  wakeBy: (at: number) => void;
  onChange: () => void;
  /** A rejection counts as unmet. */
  probe: (need: Need) => Promise<boolean>;
}

/** A check or a remote host that stays unmet is asked less and less often. */
function restMs(need: Need, { at, since, tookMs }: Finding): number {
  return tookMs + (isNeedCostly(need) ? Math.min(FRESH_MS + (at - since) / 4, LONGEST_REST_MS) : FRESH_MS);
}

/** What is known about each distinct need. A need is probed only while a job could start but for it. */
export class NeedBoard {
  readonly #parts: NeedBoardParts;
  readonly #findings = new Map<string, Finding>();
  readonly #probing = new Set<string>();

  constructor(parts: NeedBoardParts) {
    this.#parts = parts;
  }

  /** The result of the latest probe, however old. It starts no probe. */
  lastKnown(need: Need): boolean | undefined {
    return this.#findings.get(JSON.stringify(need))?.met;
  }

  /** Whether all of them are known to be met right now. If not, it probes them and wakes the runner. */
  confirm(needs: Need[]): boolean {
    const now = this.#parts.now();
    // A quick probe's answer must last until the slowest has come in, or the two would never hold together.
    const freshMs =
      FRESH_MS +
      2 * needs.reduce((sum, need) => sum + (this.#findings.get(JSON.stringify(need))?.tookMs ?? 0), 0);
    // In order, so that a check is not run before the drive or network that it depends on is there.
    return needs.every((need) => {
      const finding = this.#findings.get(JSON.stringify(need));
      const until =
        finding && finding.at <= now
          ? finding.at + Math.ceil(finding.met ? freshMs : restMs(need, finding))
          : now;
      if (now >= until) void this.#find(need);
      else if (!finding?.met) this.#parts.wakeBy(until);
      return now < until && finding?.met === true;
    });
  }

  /** Has every need probed afresh, as when a user has just plugged something in and asks for a drain. */
  forget(): void {
    this.#findings.clear();
  }

  async #find(need: Need): Promise<void> {
    const key = JSON.stringify(need);
    if (this.#probing.has(key)) return;
    this.#probing.add(key);
    const startedAt = this.#parts.now();
    const met = await this.#parts.probe(need).catch(() => false);
    this.#probing.delete(key);

    const [at, before] = [this.#parts.now(), this.#findings.get(key)];
    if (this.#findings.size >= MAX_FINDINGS) this.forget();
    // A probe that a sleep fell into did not take that long.
    const tookMs = Math.min(Math.max(0, at - startedAt), LONGEST_REST_MS);
    this.#findings.set(key, {
      met,
      at,
      tookMs,
      since: before?.met === met ? Math.min(before.since, at) : at,
    });
    if (before?.met !== met) this.#parts.onChange();
    this.#parts.wakeBy(at);
  }
}
