import { NEED_SYNTAXES } from '@lull/core/internal/contract';
import { Plus, X } from 'lucide-react';
import { useId } from 'react';
import type { ReactNode } from 'react';
import { ShellField } from '../editor/shell-field.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { Checkbox, Field, Select } from '../ui/fields.tsx';
import type { Binding } from '../ui/form.tsx';
import { PathField } from '../ui/path-field.tsx';
import { checkNeed, findNeedError, NEW_NEED, syntaxOf } from './need-draft.ts';
import type { NeedDraft } from './need-draft.ts';

const CHOICES = NEED_SYNTAXES.map(({ usage, label }) => [usage, label] as const);

interface NeedProps {
  need: NeedDraft;
  /** Errors are shown only once the form has been submitted. */
  showsErrors: boolean;
  onChange: (need: NeedDraft) => void;
}

function ArgumentFields({ need, showsErrors, onChange }: NeedProps): ReactNode {
  const { argument } = syntaxOf(need);
  if (!argument) return <span />;
  const errors = showsErrors ? checkNeed(need) : {};
  const bind = (field: 'argument' | 'size'): Binding<string> => ({
    value: need[field],
    error: errors[field],
    onChange: (text) => onChange({ ...need, [field]: text }),
  });
  const { control, label, placeholder = '' } = argument;
  if (control === 'folder')
    return (
      <div className="col-span-2 col-start-1">
        <PathField kind="folder" label={label} {...bind('argument')} />
      </div>
    );
  if (control === 'size-and-folder')
    return (
      <>
        <Field label="At least" placeholder="10G" {...bind('size')} />
        <div className="col-span-2 col-start-1">
          <PathField kind="folder" label="Free in the folder" {...bind('argument')} />
        </div>
      </>
    );
  const props = { label, placeholder, ...bind('argument') };
  return control === 'shell-line' ? (
    <ShellField purpose="need" lines={1} {...props} />
  ) : (
    <Field code {...props} />
  );
}

function DuringChoice({
  need,
  onLapse,
  onChange,
}: Omit<NeedProps, 'showsErrors'> & { onLapse: string }): ReactNode {
  const id = useId();
  return (
    <div className="col-span-3 flex flex-col">
      <Checkbox
        label="It must also hold during the run"
        describedBy={need.during ? id : undefined}
        value={need.during}
        onChange={(during) => onChange({ ...need, during })}
      />
      {need.during && (
        <p id={id} className="pl-5.25 text-small text-muted">
          {onLapse}
        </p>
      )}
    </div>
  );
}

interface Props extends Binding<NeedDraft[]> {
  /** Says what a lapse of the need does to a run. Undefined if this job's needs cannot be watched. */
  describeOnLapse?: (need: NeedDraft) => string;
}

export function NeedFields({ value: needs, onChange, error, describeOnLapse }: Props): ReactNode {
  return (
    <fieldset aria-label="Needs" className="flex min-w-0 flex-col gap-2">
      {needs.map((need, index) => {
        const change = (changed: NeedDraft): void => onChange(needs.with(index, changed));
        return (
          <fieldset
            key={index}
            aria-label={`Need ${index + 1}`}
            className="grid min-w-0 grid-cols-[minmax(12.25rem,2fr)_minmax(0,3fr)_auto] items-start gap-x-2 gap-y-1.5 border-b pb-2.5 phone:fields-stacked"
          >
            <Select
              label={index === 0 ? 'Wait for' : 'And for'}
              options={CHOICES}
              value={need.usage}
              onChange={(usage) => change({ ...NEW_NEED, usage, during: need.during })}
            />
            <ArgumentFields need={need} showsErrors={error !== undefined} onChange={change} />
            <IconButton
              icon={X}
              label={`Remove need ${index + 1}`}
              className="col-start-3 row-start-1 mt-5.5"
              onPress={() => onChange(needs.toSpliced(index, 1))}
            />
            {describeOnLapse && (
              <DuringChoice need={need} onLapse={describeOnLapse(need)} onChange={change} />
            )}
          </fieldset>
        );
      })}
      {error && !findNeedError(needs) && <p className="text-small text-danger">{error}</p>}
      <div className="flex items-center gap-2">
        <Button small icon={Plus} onPress={() => onChange([...needs, NEW_NEED])}>
          Add a need
        </Button>
        <p className="text-small text-muted">Such as a drive. Waiting does not use up an attempt.</p>
      </div>
    </fieldset>
  );
}
