import { messageOf, tryOr } from '../contract/index.ts';
import type { ProcessEntry, ProcessId } from './base/process-listing.ts';
import type { FoundContainer } from './base/run-container.ts';
import { exists } from './base/signal.ts';
import { platform } from './current.ts';
import { checkProcess, readProcessTable } from './process-table.ts';

/** What identifies the processes of one run. */
export interface ProcessTree {
  /** The first process, which leads a session of its own. Null if its id was never recorded. */
  leader: ProcessId | null;
  /** A `NAME=value` that all of them were started with. It also finds those that left the session. */
  marker: string | null;
  /** `platform.countForks()` when the leader started. */
  forks?: number | null | undefined;
  /** The leader is this process's child, and has at most just ended, so its id needs no proof. */
  isOwnChild?: boolean;
}

export interface Sighting {
  /** The ids to signal. The leader's whole group, as a negative id, stands in for processes that are not listed. */
  targets: number[];
  /** Why the run may have other processes. Null if it has none. */
  doubt: string | null;
}

/** Finds a run's processes, again and again. It never throws. */
export class TreeSearch {
  readonly #tree: ProcessTree;
  readonly #container: FoundContainer | null;
  /** The starts of the members found before, since a child loses the link to its parent when the parent ends. */
  #known = new Map<number, string>();
  #isOwnChild: boolean;

  constructor(tree: ProcessTree, container: FoundContainer | null = null) {
    this.#tree = tree;
    this.#container = container;
    this.#isOwnChild = tree.isOwnChild ?? false;
  }

  look(): Sighting {
    let doubt: string | null = null;
    const read = <Item>(list: () => Item[]): Item[] => {
      try {
        return list();
      } catch (error) {
        doubt ??= `the processes could not be listed (${messageOf(error)})`;
        return [];
      }
    };
    const contained = read(() => this.#container?.listMembers() ?? []);
    const isContained = this.#container !== null && doubt === null;
    const table = read(readProcessTable).filter(({ pid }) => pid !== process.pid);
    const { marker } = this.#tree;
    const marked = read(() => (marker && platform.listStartedWith?.(marker)) || this.#findMarked(table));
    const session = this.#provenSession();
    const members = this.#findMembers(table, [...contained, ...marked], session);
    const unlisted = this.#findUnlisted(table, contained, session);

    const stillKnown = [...this.#known].filter(([pid]) => unlisted.includes(pid));
    this.#known = new Map([...stillKnown, ...members.map(({ pid, start }) => [pid, start] as const)]);
    // Once the session is empty, its id can be given to another.
    if (unlisted.length === 0 && !members.some((each) => each.session === session || each.pid === session))
      this.#isOwnChild = false;

    const targets = [...members.filter(({ zombie }) => !zombie).map(({ pid }) => pid), ...unlisted];
    // No process can leave a container, so its own list is enough.
    if (isContained) return { targets, doubt: null };
    return { targets, doubt: doubt ?? this.#doubtAbout(table, members, unlisted) };
  }

  /** The run's processes among those of a table. Without `byMarker` it reads nothing more. */
  membersOf<Entry extends ProcessEntry>(table: Entry[], byMarker: boolean): Entry[] {
    if (table.length === 0) return [];
    const marked = byMarker ? tryOr(() => this.#findMarked(table), [] as number[]) : [];
    const members = this.#findMembers(table, marked, this.#provenSession());
    this.#known = new Map(members.map(({ pid, start }) => [pid, start]));
    return members;
  }

  #findMarked(table: ProcessEntry[]): number[] {
    const { marker } = this.#tree;
    return marker === null
      ? []
      : table.map(({ pid }) => pid).filter((pid) => platform.startedWith(pid, marker));
  }

  /** The leader's id, while it cannot have been given to another process. */
  #provenSession(): number | undefined {
    const { leader, forks } = this.#tree;
    const isProven = this.#isOwnChild || (typeof forks === 'number' && platform.noIdReusedSince(forks));
    return isProven ? leader?.pid : undefined;
  }

  #findMembers<Entry extends ProcessEntry>(
    table: Entry[],
    pids: number[],
    session: number | undefined,
  ): Entry[] {
    const { leader } = this.#tree;
    const members = new Set(
      table.filter(
        (entry) =>
          this.#known.get(entry.pid) === entry.start ||
          pids.includes(entry.pid) ||
          entry.session === session ||
          (entry.session === leader?.pid && platform.startedJustAfter?.(entry, leader)) ||
          (entry.pid === leader?.pid && (entry.start === leader.start || entry.pid === session)),
      ),
    );
    // Once its id may have been reused, the session counts only while a known member is in it.
    for (const member of members) {
      for (const entry of table) {
        const sharesSession = member.session === leader?.pid && entry.session === member.session;
        if (sharesSession || platform.isChildOf(entry, member)) members.add(entry);
      }
    }
    return [...members];
  }

  /** What is known to be the run's, and answers a signal although the table lacks it. */
  #findUnlisted(table: ProcessEntry[], contained: number[], session: number | undefined): number[] {
    const isUnlisted = (pid: number): boolean => !table.some((entry) => entry.pid === pid) && exists(pid);
    const pids = [...new Set([...this.#known.keys(), ...contained])].filter(isUnlisted);
    if (session === undefined || pids.includes(session)) return pids;
    const lacksGroup = isUnlisted(session) || !table.some((entry) => entry.session === session);
    if (lacksGroup && exists(-session)) return [...pids, -session];
    return isUnlisted(session) ? [...pids, session] : pids;
  }

  #doubtAbout(table: ProcessEntry[], members: ProcessEntry[], unlisted: number[]): string | null {
    const { leader } = this.#tree;
    const holder = table.find(({ pid }) => pid === leader?.pid);
    if (unlisted.length > 0 || (leader && !holder && checkProcess(leader) !== 'ended'))
      return 'the system does not list all of its processes';
    // An id is given out again only when its session is empty.
    if (!leader || (holder && leader.start !== '' && holder.start !== leader.start)) return null;
    const unproven = table.filter(
      (entry) =>
        (entry === holder || entry.session === leader.pid) && !entry.zombie && !members.includes(entry),
    );
    return unproven.length > 0
      ? `process ${unproven.map(({ pid }) => pid).join(', ')} may be part of it`
      : null;
  }
}
