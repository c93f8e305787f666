import { JOB_OPTIONS } from '@lull/core/internal/contract';
import type { JobOptionField, OptionEntry } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import type { Bind, Binding } from '../ui/form.tsx';
import { NeedFields } from './need-fields.tsx';
import { ExtraOptions, OptionField } from './option-fields.tsx';
import { extraOptionsFor } from './spec-draft.ts';
import type { SpecDraft } from './spec-draft.ts';

function CommandOrRequestFields({ bind }: { bind: Bind<SpecDraft> }): ReactNode {
  const isRequest = bind.kind.value === 'http';
  const method = bind.method.value.trim() || (bind.body.value ? 'POST' : 'GET');
  const isSafeRequest = isRequest && /^(GET|HEAD)$/i.test(method);
  const multiline = Object.keys(bind.multilineEnv.value);
  const propsOf = (field: Exclude<JobOptionField, 'needs'>): Binding<string> & { option: OptionEntry } => ({
    option: JOB_OPTIONS[field],
    ...bind[field],
  });
  return (
    <>
      <div className="grid grid-cols-3 gap-3">
        <OptionField placeholder={isSafeRequest ? '5' : '1'} {...propsOf('attempts')} />
        <OptionField placeholder="20s" hint="Doubles with each retry." {...propsOf('backoffMs')} />
        <OptionField
          placeholder={isRequest ? 'Default' : 'None'}
          hint="Such as 90s or 1h30m."
          {...propsOf('timeoutMs')}
        />
      </div>
      {!isRequest && (
        <div className="grid grid-cols-3 gap-3">
          <OptionField placeholder="/bin/sh" {...propsOf('shell')} />
          <div className="col-span-2">
            <OptionField placeholder="None" {...propsOf('stdin')} />
          </div>
        </div>
      )}
      <OptionField hint="NAME=value, one on each line. They are stored with the job." {...propsOf('env')} />
      {multiline.length > 0 && (
        <div className="flex items-center gap-2 text-small text-muted">
          Variables that span lines are kept as they are: {multiline.join(', ')}.
          <Button small onPress={() => bind.multilineEnv.onChange({})}>
            Remove them
          </Button>
        </div>
      )}
      <div className="grid grid-cols-3 gap-3">
        <div className="col-span-2">
          <OptionField hint="For secrets: read at each run, and never stored." {...propsOf('envFile')} />
        </div>
        <OptionField
          label="If a crash loses its run"
          hint={isRequest && !isSafeRequest ? 'By default it fails.' : 'By default it runs again.'}
          {...propsOf('onCrash')}
        />
      </div>
    </>
  );
}

/** The job options under "More options". */
export function RunFields({ bind }: { bind: Bind<SpecDraft> }): ReactNode {
  const action = bind.kind.value;
  return (
    <>
      <NeedFields {...bind.needs} />
      {(action === 'command' || action === 'http') && <CommandOrRequestFields bind={bind} />}
      <ExtraOptions options={extraOptionsFor(action)} added={bind.extraOptions} bind={bind} />
    </>
  );
}
