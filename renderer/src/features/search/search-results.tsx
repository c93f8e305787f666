import { describeSearchGaps, plural } from '@lull/core/internal/contract';
import type { MatchingRun } from '@lull/core/internal/contract';
import { SearchX } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { Header, ListBox, ListBoxItem, ListBoxSection } from 'react-aria-components';
import { useAddressField } from '../../navigation/address-field.ts';
import { LINE_FIELD, RUN_FIELD } from '../../navigation/common-fields.ts';
import { inspect, useInspected } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Mark } from '../../ui/mark.tsx';
import { Empty, ErrorNote } from '../../ui/states.tsx';
import { Relative } from '../../ui/time.tsx';
import { stateLook } from '../jobs/state-mark.tsx';
import { Highlighted } from '../output/highlight.tsx';
import { useSearch } from './use-search.ts';
import type { SearchQuery } from './use-search.ts';

const ROW =
  'flex cursor-default scroll-mt-9 items-baseline gap-3 px-4 py-0.75 text-small -outline-offset-2 hover:bg-sunken data-open:bg-selected';
const NUMBER = 'w-12 shrink-0 text-right text-muted tabular-nums';

interface JobGroup {
  first: MatchingRun;
  runs: MatchingRun[];
}

function groupByJob(runs: MatchingRun[]): JobGroup[] {
  return [...Map.groupBy(runs, ({ job }) => job).values()].flatMap((ofJob) =>
    ofJob[0] ? [{ first: ofJob[0], runs: ofJob }] : [],
  );
}

function JobHeading({ run: { job, name, state, result, startedAt } }: { run: MatchingRun }): ReactNode {
  return (
    <Header className="flex h-7.5 items-center gap-3 px-4 whitespace-nowrap">
      <span title={name} className="min-w-0 truncate font-medium">
        {name}
      </span>{' '}
      <span className="shrink-0 text-small text-muted tabular-nums">Job {job}</span>{' '}
      <span className="ml-auto shrink-0 text-small">
        <Mark {...stateLook(state, result)} />
      </span>{' '}
      <span className="min-w-13 shrink-0 text-right text-small text-muted">
        <Relative time={startedAt} />
      </span>
    </Header>
  );
}

interface Props {
  query: SearchQuery;
  round: number;
  listRef: Ref<HTMLDivElement>;
}

export function SearchResults({ query, round, listRef }: Props): ReactNode {
  const { runs, searched, state, error, goOn } = useSearch(query, round);
  const [openJob, [openRun], [openLine]] = [
    useInspected(),
    useAddressField(RUN_FIELD),
    useAddressField(LINE_FIELD),
  ];
  const groups = groupByJob(runs);
  const lineCount = runs.reduce((sum, { lines, moreLines }) => sum + lines.length + moreLines, 0);
  const find = query.text;
  const found = `${plural(lineCount, 'line')} in ${plural(groups.length, 'job')}`;
  const covered = `${plural(searched.runs, 'run')} searched`;
  const gaps = describeSearchGaps(searched).join(' ');

  function rowsOf({ job, run, runCount, runId, lines, moreLines }: MatchingRun): ReactNode[] {
    const open = (line: number | null | undefined) => () =>
      inspect(job, { run, line: line ?? undefined, find });
    const rows = lines.map(({ line, text }, index) => (
      <ListBoxItem
        key={`${runId} ${index}`}
        id={`${runId} ${index}`}
        textValue={text}
        data-open={(job === openJob && run === openRun && (line ?? undefined) === openLine) || undefined}
        onAction={open(line)}
        className={ROW}
      >
        <span className={NUMBER}>{line ?? 'Tail'}</span>{' '}
        <span className="min-w-0 flex-1 font-mono wrap-anywhere">
          <Highlighted text={text} find={find} />
        </span>{' '}
        {runCount > 1 && <span className="shrink-0 text-muted tabular-nums">Run {run}</span>}
      </ListBoxItem>
    ));
    const more = `${plural(moreLines, 'more line')} in this run`;
    const rest = (
      <ListBoxItem
        key={runId}
        id={runId}
        textValue={more}
        onAction={open(lines.at(-1)?.line)}
        className={ROW}
      >
        <span className={NUMBER} />
        <span className="text-muted">{more}</span>
      </ListBoxItem>
    );
    return moreLines > 0 ? [...rows, rest] : rows;
  }

  if (state === 'finished' && runs.length === 0) {
    return (
      <div role="status" className="flex min-h-0 flex-1 flex-col">
        <Empty icon={SearchX} title="No output has this text">
          {covered}. {gaps}
        </Empty>
      </div>
    );
  }
  return (
    <>
      <div className="min-h-0 flex-1 overflow-y-auto">
        {groups.length > 0 && (
          <ListBox ref={listRef} aria-label="Matching lines" className="outline-none">
            {groups.map(({ first, runs: ofJob }) => (
              <ListBoxSection key={first.job} id={`job ${first.job}`} className="border-b pt-0.5 pb-1.5">
                <JobHeading run={first} />
                {ofJob.flatMap(rowsOf)}
              </ListBoxSection>
            ))}
          </ListBox>
        )}
        {error && <ErrorNote error={error} className="m-4" />}
      </div>
      <div className="flex min-h-9 shrink-0 items-center gap-3 border-t py-1 pr-2 pl-4 text-small text-muted">
        <output aria-busy={state === 'searching'} className="flex-1 tabular-nums">
          {state === 'searching' && 'Searching… '}
          {found}
          {state === 'paused' && ' so far'}. {covered}. {gaps}
        </output>
        {state === 'paused' && (
          <Button small onPress={goOn}>
            {error ? 'Try again' : 'Search further'}
          </Button>
        )}
      </div>
    </>
  );
}
