import { describeProfileProblem, formatTime, plural, PROFILE_REMEDIES } from '@lull/core/internal/contract';
import type { Profile } from '@lull/core/internal/contract';
import { CircleCheck, RefreshCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Code, Facts } from '../../ui/layout.tsx';
import { Mark } from '../../ui/mark.tsx';
import { ErrorNote, Loaded } from '../../ui/states.tsx';

function Reading({ profile }: { profile: Profile }): ReactNode {
  const { shell, readAt, umask, files, problem } = profile;
  return (
    <Facts
      facts={{
        Shell: shell ? <Code>{shell}</Code> : 'This system has no login shell',
        'Last read': (
          <div className="flex flex-wrap items-center gap-x-3">
            {formatTime(readAt)}
            {problem ? (
              <Mark icon={TriangleAlert} tone="warning" label="Not read whole" />
            ) : (
              <Mark icon={CircleCheck} tone="success" label="Read whole" />
            )}
          </div>
        ),
        Problem: problem && (
          <p>
            {describeProfileProblem(profile)}.{' '}
            <span className="text-muted">{PROFILE_REMEDIES[problem.cause]}</span>
          </p>
        ),
        Umask: umask,
        Watches: files.length > 0 && (
          <details>
            <summary className="cursor-pointer">{plural(files.length, 'file')}</summary>
            <ul className="mt-1 wrap-anywhere text-muted">
              {files.map((file) => (
                <li key={file}>{file}</li>
              ))}
            </ul>
          </details>
        ),
      }}
    />
  );
}

export function ProfileFacts(): ReactNode {
  const profile = useRead('profile.get', {});
  const reload = useAction('profile.reload');
  return (
    <>
      <div className="mb-2 flex items-center gap-3">
        <Button icon={RefreshCw} isPending={reload.isPending} onPress={() => reload.mutate({})}>
          Read again
        </Button>
        <p className="text-muted">
          Jobs get its variables. Lull reads it again when its files or your session change.
        </p>
      </div>
      {reload.error && <ErrorNote error={reload.error} className="mb-2" />}
      <Loaded query={profile}>{(data) => <Reading profile={data} />}</Loaded>
    </>
  );
}
