import { FORMAT_WORDS, isSettingsChannel, plural } from '@lull/core/internal/contract';
import type { Channel } from '@lull/core/internal/contract';
import { CircleCheck, CircleDashed, CircleX, Plus } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { call } from '../../data/connection.ts';
import { Button } from '../../ui/button.tsx';
import { ConfirmRemoval } from '../../ui/confirm-removal.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';
import { Relative } from '../../ui/time.tsx';
import { showErrorToast } from '../../ui/toasts.tsx';
import { ChannelDialog } from './channel-dialog.tsx';

function lookOf({ error, deliveredAt }: Channel, isTesting: boolean): LabelledLook {
  if (isTesting) return { icon: CircleDashed, tone: 'active', label: 'Sending' };
  if (error !== null) return { icon: CircleX, tone: 'danger', label: 'Not sent' };
  return deliveredAt === null
    ? { icon: CircleDashed, tone: 'muted', label: 'Untested' }
    : { icon: CircleCheck, tone: 'success', label: 'Delivered' };
}

function Row({
  channel,
  isTesting,
  onTest,
}: {
  channel: Channel;
  isTesting: boolean;
  onTest: () => void;
}): ReactNode {
  const { name, format, address, tail, error, deliveredAt, waiting } = channel;
  const [removing, setRemoving] = useState(false);
  const about = [FORMAT_WORDS[format], address, !tail && !isSettingsChannel(name) && 'no output'];
  const stillWaiting =
    waiting > 0 ? ` ${plural(waiting, 'notice is', 'notices are')} still to be sent to it.` : '';
  return (
    <li aria-label={name} className="flex items-start gap-x-2 px-4 py-1.5 @max-md:flex-wrap">
      <span className="w-20 shrink-0">
        <Mark {...lookOf(channel, isTesting)} />
      </span>
      <div className="min-w-0 flex-1 wrap-anywhere @max-md:order-last @max-md:basis-full">
        <span className="mr-1.5 font-medium">{name}</span>{' '}
        <span className="text-muted">{about.filter(Boolean).join(' · ')}</span>
        {error !== null && <p className="text-small text-danger">{error + stillWaiting}</p>}
      </div>
      {error === null && deliveredAt !== null && (
        <span className="shrink-0 text-muted">
          <Relative time={deliveredAt} />
        </span>
      )}
      <div className="-my-0.5 ml-auto flex">
        <Button small variant="quiet" aria-label={`Test ${name}`} isPending={isTesting} onPress={onTest}>
          Test
        </Button>
        <Button small variant="quiet" aria-label={`Remove ${name}`} onPress={() => setRemoving(true)}>
          Remove
        </Button>
      </div>
      {removing && (
        <ConfirmRemoval noun="channel" name={name} onClose={() => setRemoving(false)}>
          It gets no more notices, and Lull forgets its {address === null ? 'command' : 'address'}.
          {stillWaiting}
        </ConfirmRemoval>
      )}
    </li>
  );
}

/** Where notices are sent, and whether they arrive. */
export function ChannelList(): ReactNode {
  const channels = useRead('notices.channels', {}, { ages: true }).data;
  const [adding, setAdding] = useKeptState('channel dialog', false);
  const [testing, setTesting] = useState<string[]>([]);

  function test(channel: string): void {
    setTesting((names) => [...names, channel]);
    void call('notices.test', { channel })
      .catch(showErrorToast)
      .finally(() => setTesting((names) => names.filter((name) => name !== channel)));
  }

  if (!channels) return null;
  return (
    <section aria-label="Channels" className="max-h-2/5 shrink-0 overflow-y-auto border-b py-1.5">
      <header className="flex items-center gap-2 px-4 py-0.5">
        <h2 className="font-semibold">Channels</h2>
        <p className="min-w-0 flex-1 truncate text-muted phone:invisible">
          {channels.length === 0 &&
            'Send notices to your phone or your team: ntfy, Gotify, Slack, Discord or Teams.'}
        </p>
        <Button small icon={Plus} onPress={() => setAdding(true)}>
          Add a channel
        </Button>
      </header>
      <ul>
        {channels.map((channel) => (
          <Row
            key={channel.name}
            channel={channel}
            isTesting={testing.includes(channel.name)}
            onTest={() => test(channel.name)}
          />
        ))}
      </ul>
      {adding && <ChannelDialog existing={channels} onAdded={test} onClose={() => setAdding(false)} />}
    </section>
  );
}
