import { formatCommand } from '@lull/core/internal/contract';
import type { Remote } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Code } from '../../ui/layout.tsx';

export function WorkerSetup({
  remote: { url, queue, workers },
  home,
}: {
  remote: Remote;
  home: string;
}): ReactNode {
  const command = formatCommand(['lull', 'worker', '--remote', url, '--queue', queue]);

  return (
    <div className="flex max-w-160 flex-col gap-1.5">
      <p>
        {workers.length === 0 ? 'No worker has joined yet.' : 'No worker is responding.'} To start one, run
        this on its machine:
      </p>
      <div className="flex items-center justify-between gap-2 rounded-md border bg-sunken py-1 pr-1 pl-2.5">
        <Code>{command}</Code>
        <CopyButton noun="command" read={() => command} />
      </div>
      <p className="text-muted">
        It needs the shared key: copy <Code>remote.key</Code> from <Code>{home}</Code> into the data folder
        there, or give both machines the same <Code>LULL_REMOTE_KEY</Code>. If Redis has a password, give it
        in <Code>LULL_REMOTE_PASSWORD</Code>.
      </p>
    </div>
  );
}
