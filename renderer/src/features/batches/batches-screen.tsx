import { FolderDown, FolderOpen, List, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { desktop } from '../../data/connection.ts';
import { useAddressField } from '../../navigation/address-field.ts';
import { BATCH_FIELD } from '../../navigation/common-fields.ts';
import { Button } from '../../ui/button.tsx';
import { Screen } from '../../ui/layout.tsx';
import { PagedList, usePage } from '../../ui/pager.tsx';
import { Empty } from '../../ui/states.tsx';
import { BatchPage } from './batch-page.tsx';
import { BatchTable } from './batch-table.tsx';
import { beginList, chooseFolder } from './choose-folder.ts';
import { batchDialog } from './opened-dialog.ts';

function NoBatches(): ReactNode {
  const choose = (
    <div className="flex gap-2">
      <Button icon={FolderOpen} onPress={chooseFolder}>
        {desktop ? 'Choose a folder' : 'Enter a folder'}
      </Button>
      <Button icon={List} onPress={beginList}>
        Paste a list
      </Button>
    </div>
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
  const page = usePage('batches.list', { limit: 25 }, { addressed: true });
  const add = (
    <Button variant="primary" icon={Plus} onPress={() => batchDialog.set({ type: 'new' })}>
      New batch
    </Button>
  );
  return (
    <Screen title="Batches" actions={add}>
      <PagedList label="Pages of batches" page={page} empty={<NoBatches />}>
        {(items) => <BatchTable batches={items} />}
      </PagedList>
    </Screen>
  );
}

export function BatchesScreen(): ReactNode {
  const [batch] = useAddressField(BATCH_FIELD);
  return batch === undefined ? <BatchList /> : <BatchPage name={batch} />;
}
