import { LullError } from '@lull/core/internal/contract';
import type { DesktopApi } from '@lull/core/internal/contract';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { withoutCommands } from '../../data/hints.ts';
import { desktop } from '../../data/connection.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Checkbox } from '../../ui/fields.tsx';
import { Link } from '../../ui/link.tsx';
import { showErrorToast } from '../../ui/toasts.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { Setting } from './setting.tsx';

/** Undefined until it is known, and in a browser. */
function useStartsAtLogin(): UseQueryResult<boolean | undefined> {
  return useQuery({
    queryKey: ['startsAtLogin'],
    queryFn: () => desktop?.startsAtLogin(),
    enabled: Boolean(desktop),
    // The operating system's settings can change it too, and send no event.
    staleTime: 0,
  });
}

/** Shown while a reboot would stop every schedule. A headless engine has its own way of starting. */
export function LoginReminder(): ReactNode {
  const starts = useStartsAtLogin().data;
  const host = useRead('status', {}).data?.engine?.host;
  if (starts !== false || host !== 'desktop') return null;
  return (
    <p className="mt-2 text-small text-muted">
      Schedules run only while Lull is running.{' '}
      <Link onPress={() => goTo('Settings')}>Start it at login</Link>
    </p>
  );
}

export function StartAtLogin({ api }: { api: DesktopApi }): ReactNode {
  const stored = useStartsAtLogin();
  const refusal = useRead('app.lastReport', {}).data?.loginRefusal;
  const change = useMutation({
    async mutationFn(on: boolean) {
      const error = await api.setStartsAtLogin(on);
      if (error) throw new LullError(error.code, error.message, withoutCommands(error.hint));
    },
    onError: showErrorToast,
    onSettled: () => stored.refetch(),
  });
  return (
    <>
      <Setting
        name="In the background"
        about="Schedules run only while Lull is running. At login, Lull starts with no window."
      >
        <Checkbox label="Start at login" value={stored.data ?? false} onChange={(on) => change.mutate(on)} />
      </Setting>
      {refusal && <Warnings warnings={[refusal]} />}
    </>
  );
}
