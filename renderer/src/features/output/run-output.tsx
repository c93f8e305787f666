import {
  explainingTail,
  formatBytes,
  formatCount,
  hasFailed,
  OUTPUT_REMOVED,
  plural,
} from '@lull/core/internal/contract';
import type { JobDetail, Run } from '@lull/core/internal/contract';
import { CornerDownRight, Download } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { ReactNode } from 'react';
import { saveText } from '../../data/connection.ts';
import { Button } from '../../ui/button.tsx';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Link } from '../../ui/link.tsx';
import { Loaded } from '../../ui/states.tsx';
import { showErrorToast, showToast } from '../../ui/toasts.tsx';
import { FindBar } from './find-bar.tsx';
import { Highlighted } from './highlight.tsx';
import { findLikelyCause } from './likely-cause.ts';
import { OutputScroller } from './output-scroller.tsx';
import { useFinding } from './use-finding.ts';
import type { Place } from './use-finding.ts';
import { readPlainOutput, useOutput } from './use-output.ts';
import type { RunOutput as Output } from './use-output.ts';

interface Props {
  job: JobDetail;
  run: Run;
  /** For a caller that keeps the place itself. */
  place?: [Place, (place: Place) => void];
}

const NOTE = 'flex shrink-0 items-center gap-1.5 border-b px-4 py-1 text-small text-muted';

function NoOutput({
  output: { removed, ended },
  run,
  find,
}: {
  output: Output;
  run: Run;
  find: string;
}): ReactNode {
  return (
    <div data-output="none" className="overflow-y-auto px-4 py-3">
      <p className="text-muted">
        {removed ? OUTPUT_REMOVED : ended ? 'This run wrote no output.' : 'No output yet.'}
        {removed && run.tail && ' Its last lines were:'}
      </p>
      {removed && run.tail && (
        <pre className="mt-2 font-mono text-small wrap-anywhere whitespace-pre-wrap">
          <Highlighted text={run.tail} find={find} />
        </pre>
      )}
    </div>
  );
}

function Footer({ job, run, output }: Props & { output: Output }): ReactNode {
  const { writtenBytes, keptBytes, ended } = output;
  const read = (): Promise<string> => readPlainOutput(job.id, run.id);
  async function save(): Promise<void> {
    const name = `job-${job.id}-run-${job.runs.indexOf(run) + 1}.txt`;
    if (await saveText(name, await read())) showToast('Saved the output.');
  }
  const cut = keptBytes > 0 ? writtenBytes - keptBytes : 0;
  return (
    <div className="flex min-h-8 shrink-0 flex-wrap items-center justify-end gap-x-2 border-t py-1 pr-2 pl-4 text-small text-muted">
      <span className="mr-auto tabular-nums">
        {formatBytes(writtenBytes)} {ended ? 'written' : 'so far'}
        {cut > 0 && `, of which ${formatBytes(cut)} was cut`}. {keptBytes === 0 && OUTPUT_REMOVED}
      </span>
      <span className="flex">
        <CopyButton noun="output" label="Copy output" read={read} />
        <Button small variant="quiet" icon={Download} onPress={() => void save().catch(showErrorToast)}>
          Save output
        </Button>
      </span>
    </div>
  );
}

function Lines({
  job,
  run,
  output,
  place: [place, setPlace],
}: Required<Props> & { output: Output }): ReactNode {
  const { blocks, more, ended } = output;
  const { reason } = run;
  const tail = hasFailed(run) ? run.tail : run.id === job.runId ? explainingTail(job) : null;
  const isWhole = run.endedAt !== null && !more;
  const causeLine = useMemo(
    () => (isWhole ? findLikelyCause(blocks, { reason, tail }) : undefined),
    [isWhole, blocks, reason, tail],
  );
  const finding = useFinding(blocks, place, setPlace, causeLine);
  const lineCount = blocks.at(-1)?.lastLine ?? 0;
  return (
    <>
      <FindBar
        find={place.find}
        onFind={(find) => setPlace({ ...place, find })}
        finding={finding}
        isLoading={more && ended}
      />
      {causeLine !== undefined && (
        <p className={NOTE}>
          <CornerDownRight className="text-danger" />
          Likely cause: <Link onPress={() => finding.goToLine(causeLine)}>line {formatCount(causeLine)}</Link>
        </p>
      )}
      {place.line !== undefined && place.line > lineCount && !more && (
        <output className={NOTE}>
          There is no line {formatCount(place.line)}. The output has {plural(lineCount, 'line')}
          {!ended && ' so far'}.
        </output>
      )}
      <OutputScroller blocks={blocks} place={place} finding={finding} causeLine={causeLine} />
      <Footer job={job} run={run} output={output} />
    </>
  );
}

export function RunOutput({ job, run, place: given }: Props): ReactNode {
  const query = useOutput(job.id, run.id);
  const own = useState<Place>({ line: undefined, find: '' });
  const place = given ?? own;
  return (
    <div data-output className="flex min-h-0 flex-1 flex-col bg-sunken">
      <Loaded query={query}>
        {(output) =>
          output.blocks.length === 0 ? (
            <NoOutput output={output} run={run} find={place[0].find} />
          ) : (
            <Lines job={job} run={run} output={output} place={place} />
          )
        }
      </Loaded>
    </div>
  );
}
