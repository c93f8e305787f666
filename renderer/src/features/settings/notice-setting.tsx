import { isSettingsChannel } from '@lull/core/internal/contract';
import type { Channel, NoticeSettings } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { NoticeSettingsDialog } from '../notices/settings-dialog.tsx';
import { Setting } from './setting.tsx';

function describe({ desktop, webhook, command }: NoticeSettings, channels: Channel[]): string {
  const names = channels.map(({ name }) => name).filter((name) => !isSettingsChannel(name));
  const places = [
    desktop && 'desktop notifications',
    ...names,
    webhook && 'a webhook',
    command && 'a command',
  ];
  const used = places.filter((place) => typeof place === 'string');
  return `${new Intl.ListFormat('en-GB').format(['The Notices screen', ...used])}.`;
}

export function NoticeSetting(): ReactNode {
  const { data } = useRead('notices.settings', {});
  const channels = useRead('notices.channels', {}).data ?? [];
  const [editing, setEditing] = useKeptState('notice settings dialog', false);
  return (
    <Setting name="Where notices go" about={data && describe(data, channels)}>
      <Button onPress={() => goTo('Notices')}>Channels</Button>
      <Button onPress={() => setEditing(true)}>Change…</Button>
      {editing && <NoticeSettingsDialog onClose={() => setEditing(false)} />}
    </Setting>
  );
}
