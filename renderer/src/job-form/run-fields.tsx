import type { ReactNode } from 'react';
import { Field, Select } from '../ui/fields.tsx';
import type { Bind } from '../ui/form.tsx';
import { PathField } from '../ui/path-field.tsx';
import { NeedFields } from './need-fields.tsx';
import type { SpecDraft } from './spec-draft.ts';

const ON_CRASH = [
  ['', 'Default'],
  ['rerun', 'Run it again'],
  ['fail', 'Fail it'],
] as const;

export function RunFields({ bind }: { bind: Bind<SpecDraft> }): ReactNode {
  if (bind.kind.value === 'batch' || bind.kind.value === 'workflow') return <NeedFields {...bind.needs} />;
  const isRequest = bind.kind.value === 'http';
  const method = bind.method.value.trim() || (bind.body.value ? 'POST' : 'GET');
  const isSafeRequest = isRequest && /^(GET|HEAD)$/i.test(method);
  return (
    <>
      <NeedFields {...bind.needs} />
      <div className="grid grid-cols-3 gap-3">
        <Field label="Attempts" placeholder={isSafeRequest ? '5' : '1'} {...bind.attempts} />
        <Field label="Backoff" placeholder="20s" hint="Doubles with each retry." {...bind.backoff} />
        <Field
          label="Timeout"
          placeholder={isRequest ? 'Default' : 'None'}
          hint="Such as 90s or 1h30m."
          {...bind.timeout}
        />
      </div>
      {!isRequest && (
        <div className="grid grid-cols-3 gap-3">
          <Field code label="Shell" placeholder="/bin/sh" {...bind.shell} />
          <div className="col-span-2">
            <Field code lines={1} label="Standard input" placeholder="None" {...bind.stdin} />
          </div>
        </div>
      )}
      <Field
        code
        lines={2}
        label="Variables"
        hint="NAME=value, one a line. They are stored with the job."
        {...bind.env}
      />
      <div className="grid grid-cols-3 gap-3">
        <div className="col-span-2">
          <PathField
            kind="file"
            label="Env file"
            hint="For secrets: read at each run, and never stored."
            {...bind.envFile}
          />
        </div>
        <Select
          label="If a crash loses its run"
          options={ON_CRASH}
          hint={isRequest && !isSafeRequest ? 'By default it fails.' : 'By default it runs again.'}
          {...bind.onCrash}
        />
      </div>
    </>
  );
}
