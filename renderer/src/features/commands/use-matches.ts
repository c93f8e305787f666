import {
  CONSOLE_COMMANDS,
  describeState,
  describeWorkflowState,
  formatCount,
} from '@lull/core/internal/contract';
import type { ConsoleCommand, Queue } from '@lull/core/internal/contract';
import { ArrowRight, FastForward, Keyboard, Plus, Search, SquareTerminal, Zap } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import type { ScreenName, Target } from '../../navigation/current-screen.ts';
import { inspectAndFocus } from '../../navigation/inspected.ts';
import { SCREEN_ICONS } from '../../navigation/screen-icons.ts';
import { useDebounced } from '../../ui/use-debounced.ts';
import { askedCommand, BROAD_COMMANDS } from './opened-dialog.ts';
import { rank } from './ranking.ts';
import { jumpTo, runCommand, showAndDrain } from './run-command.ts';
import { useRenameMatches } from './use-rename-matches.ts';

export interface Match {
  key: string;
  icon: LucideIcon;
  title: string;
  /** The kind of item, such as Queue. */
  note?: string;
  keys?: string;
  /** Extra search terms. */
  words?: string;
  /** The number of a job or a workflow. */
  id?: number;
  run: () => void;
}

const LIMIT_PER_KIND = 6;
const MENU_ICONS = { File: Plus, Go: ArrowRight, Work: Zap, View: Search, Help: Keyboard };

/** A few letters and Enter can land on any command, so one that acts on every queue asks unless its name is typed whole. */
function commandMatch({ id, menu, title, aliases = '', keys }: ConsoleCommand, typed: string): Match {
  const asked = rank(typed, title) === 0 ? undefined : BROAD_COMMANDS.find((each) => each === id);
  return {
    key: id,
    icon: MENU_ICONS[menu],
    title,
    keys,
    words: menu === 'Go' ? `go to ${aliases}` : aliases,
    run: () => (asked ? askedCommand.set(asked) : runCommand(id)),
  };
}

function drainMatch({ name, tally }: Queue): Match {
  return {
    key: `drain ${name}`,
    icon: FastForward,
    title: `Drain ${name}`,
    note: `${formatCount(tally.pending)} pending`,
    run: () => showAndDrain(name),
  };
}

function itemMatch(title: string, note: string, screen: ScreenName, target: Target): Match {
  return {
    key: JSON.stringify(target),
    icon: SCREEN_ICONS[screen],
    title,
    note,
    run: () => jumpTo(screen, target),
  };
}

/** After the word "search", the rest is looked for in the output of all jobs. */
function searchMatches(typed: string): Match[] {
  const [, text] = /^search\s+(.+)$/i.exec(typed) ?? [];
  if (!text) return [];
  const run = (): void => goTo('Search', { q: text });
  return [{ key: 'search for', icon: SCREEN_ICONS.Search, title: `Search the output for “${text}”`, run }];
}

/** The commands, queues, schedules, batches, workflows and jobs that match, best first. */
export function useMatches(typed: string): { matches: Match[]; searching: boolean; error: Error | null } {
  const wanted = typed.trim().replace(/^#(?=\d+$)/, '');
  const search = useDebounced(wanted);
  const input = { search, limit: LIMIT_PER_KIND };
  const options = { enabled: search !== '', keepPrevious: true, forget: true };
  const queues = useRead('queues.list', {});
  const schedules = useRead('schedules.list', input, options);
  const batches = useRead('batches.list', input, options);
  const workflows = useRead('workflows.list', input, options);
  const jobs = useRead('jobs.list', input, options);
  const renames = useRenameMatches(wanted, LIMIT_PER_KIND);
  const isPaused = Boolean(useRead('activity', {}).data?.pausedUntil);

  const hidden = ['palette', isPaused ? 'pause' : 'resume'];
  const commands = CONSOLE_COMMANDS.filter(({ id }) => !hidden.includes(id)).map((command) =>
    commandMatch(command, wanted),
  );
  if (wanted === '') return { matches: commands, searching: false, error: null };

  const searches = [schedules, batches, workflows, jobs];
  const searching = search !== wanted || searches.some((query) => query.isPending || query.isPlaceholderData);
  const found: Match[] = [
    ...(schedules.data?.items ?? []).map(({ name }) =>
      itemMatch(name, 'Schedule', 'Schedules', { schedule: name }),
    ),
    ...(batches.data?.items ?? []).map(({ name }) => itemMatch(name, 'Batch', 'Batches', { batch: name })),
    ...(workflows.data?.items ?? []).map(({ id, name, ...workflow }) => ({
      ...itemMatch(name, `Workflow ${id} · ${describeWorkflowState(workflow)}`, 'Workflows', {
        workflowId: id,
      }),
      id,
    })),
    ...(jobs.data?.items ?? []).map(({ id, name, ...job }) => ({
      key: `job ${id}`,
      icon: SquareTerminal,
      title: name,
      note: `Job ${id} · ${describeState(job)}`,
      id,
      run: () => inspectAndFocus(id),
    })),
  ];
  const known = [
    ...commands,
    // Only after the whole word, so that no search for a name ends in a drain.
    ...(/^drain(\s|$)/i.test(wanted) ? (queues.data ?? []).map(drainMatch) : []),
    ...(queues.data ?? []).map(({ name }) => itemMatch(name, 'Queue', 'Queues', { queue: name })),
  ];

  const matches = [
    ...known.map((match) => ({ match, score: rank(wanted, match.title, match.words) })),
    // The engine also matches on commands. A result of an earlier search must match by name, or Enter
    // could open it.
    ...found.map((match) => ({
      match,
      score: String(match.id) === wanted ? 0 : (rank(wanted, match.title) ?? (searching ? null : 4)),
    })),
  ]
    .flatMap(({ match, score }) => (score === null ? [] : [{ match, score }]))
    .toSorted((a, b) => a.score - b.score)
    .map(({ match }) => match);
  if (!searching && schedules.data?.next) {
    const more = itemMatch(`More schedules with “${wanted}”`, 'List', 'Schedules', { q: wanted });
    matches.splice(matches.findLastIndex(({ note }) => note === 'Schedule') + 1, 0, more);
  }
  return {
    matches: [...renames.matches, ...matches, ...searchMatches(wanted)],
    searching: searching || renames.searching,
    error: searches.find((query) => query.isError)?.error ?? null,
  };
}
