import { FILE_FILTERS, itemNoun, SECOND } from '@lull/core/internal/contract';
import type { BatchPreview as Preview, BatchSpec, ItemNoun } from '@lull/core/internal/contract';
import { FolderDown, List, ListFilter } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import type { Bind } from '../../ui/form.tsx';
import { Empty, ErrorNote, Loading } from '../../ui/states.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { Warnings } from '../../ui/warnings.tsx';
import { readBatch } from './batch-draft.ts';
import type { BatchDraft } from './batch-draft.ts';
import { KeepBoth } from './keep-both.tsx';
import { readPaste } from './list-draft.ts';
import { OverwriteChoice } from './overwrite-choice.tsx';
import { Problems } from './problems.tsx';
import {
  describeEffects,
  describeLines,
  describeLinesToRun,
  describeLeftAside,
  describeMatches,
  describeResult,
  describeToRun,
} from './wording.ts';

const COUNT_WITHIN_MS = 1.5 * SECOND;

/** `batches.preview` requires a command, but files are counted before the user has typed one. */
const NO_COMMAND = { command: 'true {}' };

function Matches({
  preview,
  hasCommand,
  isFolded,
  isNew,
  noun,
}: {
  preview: Preview;
  hasCommand: boolean;
  isFolded: boolean;
  isNew: boolean;
  noun: ItemNoun;
}): ReactNode {
  const { folder, samples, warnings } = preview;
  return (
    <>
      <output>
        <span className="block text-headline font-semibold tracking-tight tabular-nums">
          {noun === 'line' ? describeLines(preview) : describeMatches(preview)}
        </span>{' '}
        <span className="wrap-anywhere text-muted">
          {noun === 'line' ? describeLinesToRun(preview) : describeToRun(preview)}{' '}
          {describeLeftAside(preview)} {hasCommand && describeEffects(preview, isNew, noun)}
        </span>
      </output>
      {hasCommand && <Warnings warnings={warnings} />}
      {samples.length > 0 && (
        <ul
          aria-label={hasCommand ? 'Sample commands' : `Sample ${noun}s`}
          className="divide-y rounded-md border bg-sunken"
        >
          {samples.map(({ file, command, result }) => (
            <li key={file} title={file} className="px-2.5 py-1.5">
              {result !== undefined && (
                <p className="font-medium wrap-anywhere not-last:pb-0.5">
                  {describeResult(file, result, folder)}
                </p>
              )}
              {!(isFolded && result !== undefined) && (
                <code className="block max-h-22.5 overflow-y-auto font-mono text-small wrap-anywhere whitespace-pre-wrap">
                  {hasCommand ? command : file}
                </code>
              )}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function BatchPreview({
  draft,
  opened,
  bind,
  isFolded,
}: {
  draft: BatchDraft;
  opened?: BatchSpec;
  bind: Bind<BatchDraft>;
  /** The form does not show the command. */
  isFolded: boolean;
}): ReactNode {
  const read = readBatch(draft);
  const { command, url, folder, listFile, listText } = read.errors;
  const { spec, paste, hasCommand, hasSource, badLimit } = useDebounced({
    spec: (command ?? url) ? { ...read.spec, job: NO_COMMAND } : read.spec,
    paste: readPaste(draft),
    hasCommand: !(command ?? url),
    hasSource: !(folder ?? listFile ?? listText),
    badLimit: draft.filters
      .filter((field) => read.errors[field] && draft[field].trim() !== '')
      .map((field) => `${FILE_FILTERS[field].label}: ${read.errors[field]}`)[0],
  });
  const query = useRead(
    'batches.preview',
    { ...spec, ...paste, opened, withinMs: COUNT_WITHIN_MS },
    { enabled: hasSource && !badLimit, keepPrevious: true, forget: true },
  );
  // The previous preview stays visible while the next loads, and its samples must not show the stand-in command.
  const [shownHasCommand, setShownHasCommand] = useState(hasCommand);
  if (!query.isPlaceholderData && shownHasCommand !== hasCommand) setShownHasCommand(hasCommand);

  if (!hasSource && draft.source !== 'folder') {
    return (
      <Empty icon={List} title="No list yet">
        Once you give one, this shows how many lines it has and what will run. Nothing runs until you press
        Start or Try one line.
      </Empty>
    );
  }
  if (!hasSource) {
    return (
      <Empty icon={FolderDown} title="No folder yet">
        Once you choose one, this shows how many files match and what will run. Nothing runs until you press
        Start or Try one file.
      </Empty>
    );
  }
  // A count without that limit would pass for the count with it.
  if (badLimit) {
    return (
      <Empty icon={ListFilter} title="Check the limit">
        {badLimit}
      </Empty>
    );
  }
  return (
    <section
      aria-label="Preview"
      aria-busy={query.isPlaceholderData}
      className="flex flex-col gap-2 transition-opacity delay-200 aria-busy:opacity-60"
    >
      {query.isError && <ErrorNote error={query.error} />}
      {query.isPending && <Loading />}
      {query.isSuccess && (
        <Matches
          preview={query.data}
          isFolded={isFolded}
          hasCommand={shownHasCommand}
          isNew={!opened}
          noun={itemNoun(spec)}
        />
      )}
      {query.isSuccess && (
        <>
          {draft.source === 'folder' && <KeepBoth sharing={query.data.sharing} name={bind.resultName} />}
          <Problems {...query.data} noun={itemNoun(spec)} />
        </>
      )}
      {read.spec.job.out !== undefined && (
        <OverwriteChoice inTheWay={query.data?.inTheWay ?? 0} {...bind.overwrite} />
      )}
    </section>
  );
}
