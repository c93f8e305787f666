import { LullError } from '@lull/core/internal/contract';
import type { Bridge } from '@lull/core/internal/contract';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Checkbox } from '../ui/fields.tsx';
import { notifyError } from '../ui/notices.tsx';
import { Setting } from './setting.tsx';

export function StartAtLogin({ desktop }: { desktop: Bridge }): ReactNode {
  const stored = useQuery({
    queryKey: ['startsAtLogin'],
    queryFn: () => desktop.startsAtLogin(),
    // The system's own settings change it too, and tell nobody.
    staleTime: 0,
  });
  const change = useMutation({
    async mutationFn(on: boolean) {
      const error = await desktop.setStartsAtLogin(on);
      if (error) throw new LullError(error.code, error.message, error.hint);
    },
    onError: notifyError,
    onSettled: () => stored.refetch(),
  });
  return (
    <Setting
      name="In the background"
      about="Schedules fire only while Lull runs. At login it starts with no window."
    >
      <Checkbox label="Start at login" value={stored.data ?? false} onChange={(on) => change.mutate(on)} />
    </Setting>
  );
}
