import { plural } from '@lull/core/internal/contract';
import type { ConfigResult } from '@lull/core/internal/contract';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { call } from '../../data/connection.ts';
import { FileField } from '../../editor/file-field.tsx';
import { Button } from '../../ui/button.tsx';
import { Confirm, Dialog } from '../../ui/dialog.tsx';
import { useDiscardGuard } from '../../ui/discard-guard.tsx';
import { Form } from '../../ui/form.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { ErrorNote } from '../../ui/states.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { Warnings } from '../../ui/warnings.tsx';
import { applyIfApproved, describeApplying, DIFFERENCE_CHANGED, findDifference } from './config-approval.ts';
import type { ApplyConfig } from './config-approval.ts';
import { ConfigDifference, nameItems } from './config-difference.tsx';

/** A check is a dry run on the engine's thread, so a long config waits for a longer pause in typing. */
const checkAfterMs = (text: string): number => Math.min(400 + text.length / 100, 3000);

/** A config as it was opened: a file, or with none the export. */
export interface OpenedConfig {
  file?: string;
  opened: string;
}

function Difference({ result, isOfFile }: { result: ConfigResult; isOfFile: boolean }): ReactNode {
  if (result.problems.length > 0)
    return (
      <output className="text-muted">{plural(result.problems.length, 'problem')} to correct first.</output>
    );
  if (!isOfFile && result.changes.length === 0)
    return (
      <output className="text-muted">
        No change yet. What you add, change or delete is listed here before it is applied. Secret addresses
        stay hidden, and are kept.
      </output>
    );
  return <ConfigDifference result={{ ...result, warnings: [] }} />;
}

/** An editor beside the difference that its text would make. */
export function ConfigEditor({ config, onClose }: { config: OpenedConfig; onClose: () => void }): ReactNode {
  const { file, opened } = config;
  const [text, setText] = useKeptState('config text', opened);
  const [isConfirming, setConfirming] = useState(false);
  const guard = useDiscardGuard(text !== opened, onClose);
  const applyOf =
    (edited: string): ApplyConfig =>
    (options) =>
      call('config.edit', { ...config, text: edited, ...options });

  const checked = useDebounced(text, checkAfterMs(text));
  const difference = useQuery({
    queryKey: ['config.edit', file, checked],
    queryFn: () => findDifference(applyOf(checked)),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const apply = useMutation({
    mutationFn: (sent: { text: string; approved: ConfigResult }) =>
      applyIfApproved(applyOf(sent.text), sent.approved),
    async onSuccess({ applied, changes }) {
      if (!applied) {
        await difference.refetch();
        return;
      }
      onClose();
      const saved = file !== undefined && text !== opened ? 'Saved the file. ' : '';
      showToast(`${saved}${changes.length > 0 ? `Applied ${plural(changes.length, 'change')}.` : ''}`.trim());
    },
  });

  const result = difference.data;
  const isCurrent = checked === text && !difference.isPlaceholderData;
  const hasChanges = result !== undefined && result.problems.length === 0 && result.changes.length > 0;
  // A comment changes the file and nothing else.
  const onlySaves = result?.problems.length === 0 && !hasChanges && file !== undefined && text !== opened;
  const removals = result?.changes.filter(({ action }) => action === 'remove') ?? [];
  const wasSent = apply.variables?.text === text;

  function send(): void {
    setConfirming(false);
    if (result && !apply.isPending) apply.mutate({ text, approved: result });
  }
  function submit(): void {
    if (!isCurrent || !(hasChanges || onlySaves)) return;
    if (removals.length > 0) setConfirming(true);
    else send();
  }

  const buttons = (
    <>
      <Button onPress={guard.close}>Cancel</Button>
      <Button
        type="submit"
        variant="primary"
        isPending={apply.isPending}
        isDisabled={!isCurrent || !(hasChanges || onlySaves)}
      >
        {hasChanges ? describeApplying(result) : onlySaves ? 'Save' : 'Apply'}
      </Button>
    </>
  );
  return (
    <Dialog
      width="double"
      title={file === undefined ? 'Edit the config' : `Edit ${file}`}
      onClose={guard.close}
    >
      <Form onSubmit={submit} error={wasSent ? apply.error : null} buttons={buttons}>
        <div className="@container">
          <div className="grid grid-cols-1 gap-x-5 gap-y-3 @2xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
            {/* Reserves room for problems, or Apply would move each time one appeared or disappeared. */}
            <div className="@2xl:min-h-122">
              <FileField
                first
                kind="config"
                lines={19}
                value={text}
                onChange={setText}
                problems={result?.problems}
                warnings={result?.warnings.map((message, index) => ({
                  line: result.warningLines[index] ?? 1,
                  message,
                }))}
              />
            </div>
            <div className="relative @2xl:border-l">
              <div
                role="group"
                aria-label="Difference"
                aria-busy={!isCurrent}
                tabIndex={0}
                className="flex flex-col gap-2 @2xl:absolute @2xl:inset-0 @2xl:overflow-y-auto @2xl:pl-5"
              >
                <h3 className="text-small font-medium">Difference</h3>
                {wasSent && apply.data?.applied === false && <Warnings warnings={[DIFFERENCE_CHANGED]} />}
                {difference.error && <ErrorNote error={difference.error} />}
                {result && <Difference result={result} isOfFile={file !== undefined} />}
                {file !== undefined && hasChanges && text !== opened && (
                  <p className="text-muted">Applying also saves the file.</p>
                )}
              </div>
            </div>
          </div>
        </div>
      </Form>
      {isConfirming && result && (
        <Confirm
          destructive
          title={`Remove ${nameItems(removals)}?`}
          verb={describeApplying(result)}
          onConfirm={send}
          onClose={() => setConfirming(false)}
        >
          {removals.length === 1 ? 'It is' : 'They are'} no longer in the text. A schedule’s ledger is removed
          with it.
        </Confirm>
      )}
      {guard.question}
    </Dialog>
  );
}
