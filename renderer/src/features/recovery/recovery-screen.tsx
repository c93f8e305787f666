import { describeRecovery } from '@lull/core/internal/contract';
import { LifeBuoy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Pager, usePage } from '../../ui/pager.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { showToast, useToastedAction } from '../../ui/toasts.tsx';
import { Orphans } from './orphans.tsx';
import { RecoverySummary } from './recovery-summary.tsx';

export function RecoveryScreen(): ReactNode {
  const page = usePage('recoveries.list', { limit: 50 }, { addressed: true });
  const recover = useToastedAction('recoveries.run', (recovery) => {
    page.setTrail([]);
    showToast(describeRecovery(recovery));
  });

  const button = (
    <Button
      variant="primary"
      icon={LifeBuoy}
      isPending={recover.isPending}
      onPress={() => recover.mutate({})}
    >
      Recover
    </Button>
  );
  return (
    <Screen title="Recovery" actions={button}>
      <p className="shrink-0 border-b px-4 py-2 text-muted">
        Each time it starts or wakes, Lull checks for interrupted work and overdue timers. Recover checks now,
        and never affects a running job.
      </p>
      <Orphans />
      <Loaded query={page.query}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={LifeBuoy} title="No recovery yet">
              Press Recover to run one now.
            </Empty>
          ) : (
            <>
              <ol key={page.cursor} aria-label="Recoveries" className="min-h-0 flex-1 overflow-y-auto">
                {items.map((recovery) => (
                  <RecoverySummary key={recovery.id} recovery={recovery} />
                ))}
              </ol>
              <Pager label="Pages of recoveries" page={page} />
            </>
          )
        }
      </Loaded>
    </Screen>
  );
}
