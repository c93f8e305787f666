import { TextCursorInput } from 'lucide-react';
import { useRead } from '../../data/calls.ts';
import { useAddressField } from '../../navigation/address-field.ts';
import { SCHEDULE_FIELD } from '../../navigation/common-fields.ts';
import { useDebounced } from '../../ui/use-debounced.ts';
import { scheduleDialog } from '../schedules/opened-dialog.ts';
import type { Match } from './use-matches.ts';

/** After the word "rename", the schedules whose names match the rest. The one in view comes first. */
export function useRenameMatches(typed: string, limit: number): { matches: Match[]; searching: boolean } {
  const wanted = /^rename(?:\s+(.*))?$/i.exec(typed);
  const part = wanted?.[1]?.toLowerCase() ?? '';
  const search = useDebounced(part);
  const options = { enabled: wanted !== null, keepPrevious: true, forget: true };
  const found = useRead('schedules.list', { search: search || undefined, limit }, options);
  const [inView] = useAddressField(SCHEDULE_FIELD);
  if (!wanted) return { matches: [], searching: false };

  const names = new Set([...(inView ? [inView] : []), ...(found.data?.items ?? []).map(({ name }) => name)]);
  const matches = [...names]
    .filter((name) => name.toLowerCase().includes(part))
    .map((name) => ({
      key: `rename ${name}`,
      icon: TextCursorInput,
      title: `Rename ${name}…`,
      note: 'Schedule',
      run: () => scheduleDialog.set({ type: 'rename', name }),
    }));
  return { matches, searching: search !== part || found.isPending || found.isPlaceholderData };
}
