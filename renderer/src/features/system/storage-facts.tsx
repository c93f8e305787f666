import { formatBytes, formatCount } from '@lull/core/internal/contract';
import type { Backup, Status } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Code, Facts } from '../../ui/layout.tsx';
import { Link } from '../../ui/link.tsx';
import { Relative } from '../../ui/time.tsx';

function BackupSummary({ backups }: { backups: Backup[] }): ReactNode {
  const [last] = backups;
  if (!last) return 'None yet';
  const bytes = backups.reduce((sum, backup) => sum + backup.bytes, 0);
  return (
    <>
      {formatCount(backups.length)}, taking {formatBytes(bytes)}. The last was made{' '}
      <Relative time={last.at} />
    </>
  );
}

export function StorageFacts({ status: { home, catalogBytes } }: { status: Status }): ReactNode {
  const backups = useRead('backups.list', {}).data;
  return (
    <Facts
      facts={{
        'Data folder': <Code>{home}</Code>,
        'Catalog size': formatBytes(catalogBytes),
        Backups: backups && (
          <>
            <BackupSummary backups={backups} />. <Link onPress={() => goTo('Settings')}>Manage</Link>
          </>
        ),
      }}
    />
  );
}
