import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FieldErrors } from '../../data/fields.ts';
import { IconButton } from '../../ui/button.tsx';
import { Select } from '../../ui/fields.tsx';
import type { Bind } from '../../ui/form.tsx';
import { TIMING_CONTROLS } from './timing-controls.tsx';
import { editorOf, REPEAT_OPTIONS, withRepeat } from './timing-draft.ts';
import type { TimingDraft } from './timing-draft.ts';

interface Props {
  /** Counted from 1. */
  position: number;
  timing: TimingDraft;
  /** The name of the schedule that is being edited. */
  schedule: string;
  errors: FieldErrors<TimingDraft>;
  /** Why the engine would refuse it. */
  refusal: string | undefined;
  onChange: (timing: TimingDraft) => void;
  /** Undefined for a schedule's only timing. */
  onRemove?: () => void;
  /** Settings of the schedule that belong to this timing. */
  children?: ReactNode;
}

export function TimingFields(props: Props): ReactNode {
  const { position, timing, schedule, refusal, onChange, onRemove, children } = props;
  const { beside, below } = TIMING_CONTROLS[timing.repeat] ?? {};
  const { blames = 'repeat' } = editorOf(timing.repeat);
  const errors = { [blames]: refusal, ...props.errors };
  const bind = Object.fromEntries(
    (Object.keys(timing) as (keyof TimingDraft)[]).map((name) => [
      name,
      {
        value: timing[name],
        error: errors[name],
        onChange: (value: string) => onChange({ ...timing, [name]: value }),
      },
    ]),
  ) as Bind<TimingDraft>;

  return (
    <fieldset aria-label={`Timing ${position}`} className="relative flex min-w-0 flex-col gap-1.5">
      <div
        className={
          beside &&
          'grid auto-cols-fr grid-flow-col grid-cols-[12rem] gap-3 phone:grid-flow-row phone:grid-cols-2 phone:*:first:col-span-2'
        }
      >
        <Select
          label={position === 1 ? 'Repeat' : 'Or'}
          options={REPEAT_OPTIONS}
          {...bind.repeat}
          onChange={(repeat) => onChange(withRepeat(timing, repeat))}
        />
        {beside?.(bind)}
      </div>
      {below?.(bind, schedule)}
      {children}
      {onRemove && (
        <IconButton
          icon={X}
          label={`Remove timing ${position}`}
          small
          className="absolute -top-1 right-0"
          onPress={onRemove}
        />
      )}
    </fieldset>
  );
}
