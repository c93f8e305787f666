import type { NoticeSettings } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { NoticeSettingsDialog } from '../notices/settings-dialog.tsx';
import { Setting } from './setting.tsx';

function describe({ desktop, webhook, command }: NoticeSettings): string {
  const places = [desktop && 'desktop notifications', webhook && 'a webhook', command && 'a command'];
  const used = places.filter((place) => typeof place === 'string');
  return `${new Intl.ListFormat('en-GB').format(['The Notices screen', ...used])}.`;
}

export function NoticeSetting(): ReactNode {
  const { data } = useRead('notices.settings', {});
  const [editing, setEditing] = useState(false);
  return (
    <Setting name="Where notices go" about={data && describe(data)}>
      <Button onPress={() => setEditing(true)}>Change…</Button>
      {editing && <NoticeSettingsDialog onClose={() => setEditing(false)} />}
    </Setting>
  );
}
