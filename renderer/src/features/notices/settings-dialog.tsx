import { describeDelivery, hideAddress, webAddress } from '@lull/core/internal/contract';
import type { NoticeSettings } from '@lull/core/internal/contract';
import { useMutation } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { call, desktop } from '../../data/connection.ts';
import { onlyEdited } from '../../data/fields.ts';
import { ShellField } from '../../editor/shell-field.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Field } from '../../ui/fields.tsx';
import { Form, FormButtons, ManualSubmit, useDraft } from '../../ui/form.tsx';
import { Loaded } from '../../ui/states.tsx';

function SettingsForm({ stored, onClose }: { stored: NoticeSettings; onClose: () => void }): ReactNode {
  const [saved, setSaved] = useState<NoticeSettings>({
    ...stored,
    webhook: stored.webhook && hideAddress(stored.webhook),
  });
  const { draft, bind, setErrors } = useDraft({
    desktop: saved.desktop,
    webhook: saved.webhook ?? '',
    command: saved.command ?? '',
    link: saved.link ?? '',
  });
  const save = useMutation({
    async mutationFn({ settings, test }: { settings: NoticeSettings; test: boolean }) {
      await call('notices.configure', onlyEdited(saved, settings));
      setSaved(settings);
      return test ? call('notices.test', {}) : null;
    },
    onSuccess: (tested) => tested ?? onClose(),
  });

  function submit({ test }: { test: boolean }): void {
    const settings = {
      desktop: draft.desktop,
      webhook: draft.webhook.trim() || null,
      command: draft.command.trim() || null,
      link: draft.link.trim() || null,
    };
    const { webhook } = onlyEdited(saved, settings);
    const issue = webAddress.nullish().safeParse(webhook).error?.issues[0];
    const linkIssue = webAddress.nullable().safeParse(settings.link).error?.issues[0];
    // The field opens with the address shortened, and an edit of that would lose its secret.
    if (webhook?.includes('…')) setErrors({ webhook: 'Enter the whole address.' });
    else if (issue) setErrors({ webhook: `This ${issue.message}.` });
    else if (linkIssue) setErrors({ link: `This ${linkIssue.message}.` });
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
      <p className="text-muted">
        Every notice is listed in the app, and sent to the channels on the Notices screen. It can also be sent
        in these ways.
      </p>
      <Checkbox label="Show desktop notifications" {...bind.desktop} />
      <Field
        code
        label="Webhook"
        placeholder="None"
        hint="Lull sends each notice to this address as JSON, in a POST request, with no output. Only its host is shown."
        {...bind.webhook}
      />
      <ShellField
        purpose="notice"
        lines={2}
        label="Command"
        placeholder="None"
        hint="Runs with $LULL_NOTICE_TITLE and $LULL_NOTICE_BODY, and the JSON as standard input."
        {...bind.command}
      />
      <Field
        code
        label="Link alerts to the web console at"
        placeholder="None"
        hint={`${desktop ? 'Its' : `Such as ${location.origin}. Its`} token is left out of the links, and kept in each browser that opens the console.`}
        {...bind.link}
      />
      {save.data && (
        <output className="flex flex-col wrap-anywhere">
          {save.data.deliveries.length === 0 && 'Saved the settings, and listed a test notice.'}
          {save.data.deliveries.map((delivery) => (
            <span key={delivery.channel} className={delivery.state === 'delivered' ? '' : 'text-danger'}>
              {describeDelivery(delivery)}
            </span>
          ))}
        </output>
      )}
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
