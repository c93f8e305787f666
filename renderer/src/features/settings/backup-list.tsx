import { formatBytes, formatTime } from '@lull/core/internal/contract';
import type { Backup } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Relative } from '../../ui/time.tsx';

interface Props {
  backups: Backup[];
  onRestore: (backup: Backup) => void;
}

export function BackupList({ backups, onRestore }: Props): ReactNode {
  return (
    <ul aria-label="Backups" className="max-h-64 divide-y overflow-y-auto rounded-md border tabular-nums">
      {backups.map((backup) => (
        <li key={backup.file} className="flex h-8 items-center gap-3 pr-1 pl-3 whitespace-nowrap">
          <span title={backup.file}>{formatTime(backup.at)}</span>
          <span className="mr-auto truncate text-muted @max-lg:hidden">
            <Relative time={backup.at} />
          </span>
          {backup.manual && <span className="text-muted phone:hidden">Made by hand</span>}
          <span className="min-w-14 text-right text-muted @max-lg:ml-auto">{formatBytes(backup.bytes)}</span>
          <Button
            small
            variant="quiet"
            aria-label={`Restore the backup of ${formatTime(backup.at)}`}
            onPress={() => onRestore(backup)}
          >
            Restore…
          </Button>
        </li>
      ))}
    </ul>
  );
}
