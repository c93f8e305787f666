import { plural } from '@lull/core/internal/contract';
import { CirclePause } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Field } from '../../ui/fields.tsx';
import { Form, FormButtons, useFields } from '../../ui/form.tsx';
import { createKeptState } from '../../ui/kept-state.ts';
import { PathField } from '../../ui/path-field.tsx';
import { Segments } from '../../ui/segments.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { showToast } from '../../ui/toasts.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { ImportPreview } from './import-preview.tsx';

const SOURCES = [
  ['text', 'Paste'],
  ['file', 'From a file'],
] as const;
const BLANK = { source: 'text' as 'text' | 'file', text: '', file: '', system: false };

/** Kept outside the dialog, so that closing it loses nothing that was typed. */
const savedDraft = createKeptState('crontab', BLANK);

export function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const draft = useSharedState(savedDraft);
  const { bind } = useFields(draft, savedDraft.set);
  const typed = {
    ...(draft.source === 'text' ? { text: draft.text } : { file: draft.file.trim() }),
    system: draft.system,
  };
  const input = useDebounced(typed);
  const given = ('text' in input ? input.text : input.file).trim() !== '';
  const preview = useRead(
    'schedules.import',
    { ...input, dryRun: true },
    { enabled: given, keepPrevious: true, forget: true },
  );
  const result = given && preview.isSuccess ? preview.data : undefined;
  const fresh = result?.entries.filter(({ exists }) => !exists).length ?? 0;
  const importing = useAction('schedules.import', {
    onSuccess({ added, problems }) {
      const left = problems.length > 0 ? ` ${plural(problems.length, 'line')} could not be imported.` : '';
      showToast(`Imported ${plural(added, 'schedule')}, paused.${left}`);
      savedDraft.set(BLANK);
      onClose();
      goTo('Schedules');
    },
  });

  const verb = fresh > 0 ? `Import ${plural(fresh, 'schedule')}` : 'Import';
  const buttons = <FormButtons verb={verb} isDisabled={fresh === 0} action={importing} onClose={onClose} />;
  return (
    <Dialog width="wide" title="Import crontab" onClose={onClose}>
      <Form
        onSubmit={() => fresh > 0 && !importing.isPending && importing.mutate(typed)}
        error={importing.error ?? (given ? preview.error : null)}
        buttons={buttons}
      >
        <p className="flex gap-2 rounded-md bg-sunken px-2.5 py-2">
          <CirclePause className="mt-0.75 text-muted" />
          Imported schedules start paused, because cron still runs them. Remove a line from your crontab, then
          resume its schedule here.
        </p>
        <Segments label="Source" options={SOURCES} {...bind.source} />
        {draft.source === 'text' ? (
          <Field
            first
            code
            lines={5}
            label="Crontab"
            placeholder="Paste what crontab -l prints"
            {...bind.text}
          />
        ) : (
          <PathField kind="file" label="File" placeholder="Such as /etc/crontab" {...bind.file} />
        )}
        <Checkbox label="This is a system crontab, with a user before each command" {...bind.system} />
        {result && <ImportPreview result={result} />}
      </Form>
    </Dialog>
  );
}
