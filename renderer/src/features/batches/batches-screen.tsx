import { FolderDown, FolderOpen, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { desktop } from '../../data/connection.ts';
import type { Target } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Pager, usePaging } from '../../ui/pager.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { BatchPage } from './batch-page.tsx';
import { BatchTable } from './batch-table.tsx';
import { chooseFolder } from './choose-folder.ts';
import { openBatchDialog } from './opened-dialog.ts';

function NoBatches(): ReactNode {
  const choose = (
    <Button icon={FolderOpen} onPress={chooseFolder}>
      {desktop ? 'Choose a folder' : 'Enter a folder'}
    </Button>
  );
  return (
    <div className="m-4 flex min-h-0 flex-1 rounded-lg border border-dashed border-edge">
      <Empty icon={FolderDown} title={desktop ? 'Drop a folder here' : 'Start with a folder'} action={choose}>
        Lull does the same thing to each file in it, such as resizing photos or backing them up, now or while
        you are away. You can try one file first.
      </Empty>
    </div>
  );
}

function BatchList(): ReactNode {
  const paging = usePaging();
  const page = useRead('batches.list', { cursor: paging.cursor, limit: 25 }, { keepPrevious: true });
  const add = (
    <Button variant="primary" icon={Plus} onPress={() => openBatchDialog({ type: 'new' })}>
      New batch
    </Button>
  );
  return (
    <Screen title="Batches" actions={add}>
      <Loaded query={page}>
        {({ items, next }) =>
          items.length === 0 && paging.cursor === undefined ? (
            <NoBatches />
          ) : (
            <>
              <BatchTable key={paging.cursor} batches={items} />
              <Pager label="Pages of batches" paging={paging} next={next} />
            </>
          )
        }
      </Loaded>
    </Screen>
  );
}

export function BatchesScreen({ target: { batch, jobState } }: { target: Target }): ReactNode {
  return batch === undefined ? <BatchList /> : <BatchPage name={batch} jobState={jobState} />;
}
