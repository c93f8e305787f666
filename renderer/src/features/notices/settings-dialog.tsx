import { webAddress } from '@lull/core/internal/contract';
import type { NoticeSettings } from '@lull/core/internal/contract';
import { useMutation } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { call } from '../../data/connection.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Field } from '../../ui/fields.tsx';
import { Form, FormButtons, ManualSubmit, useDraft } from '../../ui/form.tsx';
import { Loaded } from '../../ui/states.tsx';
import { showToast } from '../../ui/toasts.tsx';

function SettingsForm({ stored, onClose }: { stored: NoticeSettings; onClose: () => void }): ReactNode {
  const { draft, bind, setErrors } = useDraft({
    desktop: stored.desktop,
    webhook: stored.webhook ?? '',
    command: stored.command ?? '',
  });
  const save = useMutation({
    async mutationFn({ settings, test }: { settings: NoticeSettings; test: boolean }) {
      await call('notices.configure', settings);
      if (test) await call('notices.test', {});
    },
    onSuccess: (_, { test }) => (test ? showToast('Saved the settings, and sent a test.') : onClose()),
  });

  function submit({ test }: { test: boolean }): void {
    const settings = {
      desktop: draft.desktop,
      webhook: draft.webhook.trim() || null,
      command: draft.command.trim() || null,
    };
    const issue = webAddress.nullable().safeParse(settings.webhook).error?.issues[0];
    if (issue) setErrors({ webhook: `This ${issue.message}.` });
    else if (!save.isPending) save.mutate({ settings, test });
  }

  const buttons = (
    <>
      <ManualSubmit icon={Send} className="mr-auto" onSubmit={() => submit({ test: true })}>
        Save and send a test
      </ManualSubmit>
      <FormButtons verb="Save" action={save} onClose={onClose} />
    </>
  );
  return (
    <Form onSubmit={() => submit({ test: false })} error={save.error} buttons={buttons}>
      <p className="text-muted">Every notice is listed in the app. It can also be sent in these ways.</p>
      <Checkbox label="Show desktop notifications" {...bind.desktop} />
      <Field
        code
        label="Webhook"
        placeholder="None"
        hint="Lull sends each notice to this address as JSON, in a POST request."
        {...bind.webhook}
      />
      <Field
        code
        lines={2}
        label="Command"
        placeholder="None"
        hint="Runs with $LULL_NOTICE_TITLE and $LULL_NOTICE_BODY, and the JSON as standard input."
        {...bind.command}
      />
    </Form>
  );
}

export function NoticeSettingsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const query = useRead('notices.settings', {}, { forget: true });
  return (
    <Dialog width="wide" title="Notice settings" onClose={onClose}>
      <Loaded query={query}>{(stored) => <SettingsForm stored={stored} onClose={onClose} />}</Loaded>
    </Dialog>
  );
}
