import { ATTEMPTS_WITH_RETRY_EXIT, JOB_OPTIONS } from '@lull/core/internal/contract';
import type { JobOptionField, OptionEntry } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import type { Bind, Binding } from '../ui/form.tsx';
import { ExpectationFields } from './expectation-fields.tsx';
import { describeOnLapse } from './need-draft.ts';
import { NeedFields } from './need-fields.tsx';
import { ExtraOptions, OptionField } from './option-fields.tsx';
import { JOB_OPTION_LOOKS } from './option-looks.ts';
import { HookShellOptionFields } from './shell-option-fields.tsx';
import { canWatchNeeds, extraOptionsFor } from './spec-draft.ts';
import type { SpecDraft } from './spec-draft.ts';

function isSafeRequestIn({ kind, method, body }: Bind<SpecDraft>): boolean {
  return kind.value === 'http' && /^(GET|HEAD)$/i.test(method.value.trim() || (body.value ? 'POST' : 'GET'));
}

function failsOnCrash(bind: Bind<SpecDraft>): boolean {
  const { kind, onCrash } = bind;
  if (kind.value === 'batch') return false;
  return onCrash.value === '' ? kind.value === 'http' && !isSafeRequestIn(bind) : onCrash.value === 'fail';
}

function CommandOrRequestFields({ bind }: { bind: Bind<SpecDraft> }): ReactNode {
  const isRequest = bind.kind.value === 'http';
  const isSafeRequest = isSafeRequestIn(bind);
  const retriesByCode =
    !isRequest && bind.extraOptions.value.includes('retryExit') && bind.retryExit.value !== '';
  const multiline = Object.keys(bind.multilineEnv.value);
  const propsOf = (
    field: Exclude<JobOptionField, 'needs' | 'while' | 'expect'>,
  ): Binding<string> & { option: OptionEntry } => ({
    option: JOB_OPTIONS[field],
    ...bind[field],
  });
  return (
    <>
      <div className="grid grid-cols-3 gap-3 phone:grid-cols-2">
        <OptionField
          placeholder={isSafeRequest ? '5' : String(retriesByCode ? ATTEMPTS_WITH_RETRY_EXIT : 1)}
          {...propsOf('attempts')}
        />
        <OptionField placeholder="20s" hint="Doubles with each retry." {...propsOf('backoffMs')} />
        <OptionField
          placeholder={isRequest ? 'Default' : 'None'}
          hint="Such as 90s or 1h30m."
          {...propsOf('timeoutMs')}
        />
      </div>
      {!isRequest && (
        <div className="grid grid-cols-3 gap-3 phone:grid-cols-2">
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
      <div className="grid grid-cols-3 gap-3 phone:grid-cols-2">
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

/** The job options under "More options", but for one that the form shows elsewhere. */
export function RunFields({ bind, omit }: { bind: Bind<SpecDraft>; omit?: JobOptionField }): ReactNode {
  const action = bind.kind.value;
  return (
    <>
      <NeedFields
        {...bind.needs}
        describeOnLapse={
          canWatchNeeds(action) ? (need) => describeOnLapse(need, action, failsOnCrash(bind)) : undefined
        }
      />
      {(action === 'command' || action === 'http') && <CommandOrRequestFields bind={bind} />}
      <ExtraOptions
        options={extraOptionsFor(action).filter(({ field }) => field !== omit)}
        added={bind.extraOptions}
        bind={bind}
        looks={JOB_OPTION_LOOKS}
        editors={{ expect: <ExpectationFields {...bind.expect} /> }}
      />
      <HookShellOptionFields bind={bind} />
    </>
  );
}
