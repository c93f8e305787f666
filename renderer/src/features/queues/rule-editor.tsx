import { LIMITS } from '@lull/core/internal/contract';
import { Clock, Coffee, Gauge, Hourglass, MonitorPlay, Plug, Plus, Server, X } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { Fragment, useEffect, useId, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { InlineInput, InlineSelect } from '../../ui/inline-fields.tsx';
import { ButtonMenu } from '../../ui/menu.tsx';
import type { MenuAction } from '../../ui/menu.tsx';
import { HoursPreview } from './hours-preview.tsx';
import { canHave, EXTRA_RULES, hasHours } from './queue-draft.ts';
import type { BlankId, ExtraRule, QueueDraft, RuleErrors } from './queue-draft.ts';
import { EXTRA_RULE_NAMES, sentencesOf } from './rule-sentences.ts';
import type { Blank, Sentence } from './rule-sentences.ts';

const ICONS: Record<ExtraRule, LucideIcon> = {
  remote: Server,
  rate: Gauge,
  maxWait: Hourglass,
  ignoreInhibitors: MonitorPlay,
  onAc: Plug,
  keepAwake: Coffee,
};

const blanksOf = ({ parts }: Sentence): Blank[] => parts.filter((part) => typeof part !== 'string');

interface Props {
  draft: QueueDraft;
  errors: RuleErrors;
  /** The blank that takes the focus when the dialog opens. */
  first?: BlankId;
  /** `edited` is undefined when a part was added or removed. */
  onChange: (draft: QueueDraft, edited?: BlankId) => void;
}

/** A queue's rules as sentences, with each part edited where it stands. */
export function RuleEditor({ draft, errors, first, onChange }: Props): ReactNode {
  const prefix = useId();
  const root = useRef<HTMLFieldSetElement>(null);
  const [explained, setExplained] = useState<BlankId>(first ?? 'when');
  const [toFocus, setToFocus] = useState(first && { selector: `[name=${first}]` });
  useEffect(() => {
    if (!toFocus) return;
    const control = root.current?.querySelector<HTMLElement>(toFocus.selector);
    control?.focus();
    if (control instanceof HTMLInputElement) control.select();
  }, [toFocus]);

  /** The button that was pressed may be gone afterwards, so the focus is always given a place. */
  function reshape(next: QueueDraft, selector: string): void {
    onChange(next);
    setToFocus({ selector });
  }

  function renderBlank({ id, label, value, choices, placeholder, mark, edit, without }: Blank): ReactNode {
    const control = {
      name: id,
      value,
      'aria-label': label,
      'aria-invalid': errors[id] !== undefined,
      'aria-describedby': `${prefix}${id}-${errors[id] ? 'error' : 'hint'}`,
      onChange: (text: string) => onChange(edit(text), id),
      onFocus: () => setExplained(id),
    };
    const remover = without && (
      <IconButton
        small
        icon={X}
        label={`Remove ${label.toLowerCase()}`}
        onPress={() => reshape(without, '[name=hours-0]')}
      />
    );
    return (
      <span className="inline-flex max-w-full items-center gap-px align-top leading-5 my-0.75">
        {choices ? (
          <InlineSelect choices={choices} {...control} />
        ) : (
          <InlineInput placeholder={placeholder} action={remover} {...control} />
        )}
        {mark}
      </span>
    );
  }

  const sentences = sentencesOf(draft);
  const blanks = sentences.flatMap(blanksOf);
  const shown = blanks.some(({ id }) => id === explained) ? explained : 'when';
  const additions: MenuAction[] = EXTRA_RULES.filter(
    (rule) => canHave(draft, rule) && !draft.extras.includes(rule),
  ).map((rule) => ({
    label: EXTRA_RULE_NAMES[rule],
    icon: ICONS[rule],
    run: () =>
      reshape({ ...draft, extras: [...draft.extras, rule] }, `[data-rule=${rule}] :is(input, button)`),
  }));
  if (hasHours(draft) && draft.hours.length < LIMITS.hours)
    additions.unshift({
      label: 'More hours',
      icon: Clock,
      run: () => reshape({ ...draft, hours: [...draft.hours, ''] }, `[name=hours-${draft.hours.length}]`),
    });

  return (
    <fieldset ref={root} aria-label="Rules" className="flex min-w-0 flex-col gap-2">
      <div>
        {sentences.map((sentence) => {
          const extra = EXTRA_RULES.find((rule) => rule === sentence.id);
          return (
            <div key={sentence.id} data-rule={sentence.id}>
              <div className="flex items-start gap-2">
                <p className="min-w-0 flex-1 leading-8">
                  {sentence.parts.map((part) => (
                    <Fragment key={typeof part === 'string' ? part : part.id}>
                      {typeof part === 'string' ? part : renderBlank(part)}{' '}
                    </Fragment>
                  ))}
                </p>
                {extra && (
                  <IconButton
                    small
                    icon={X}
                    label={`Remove the rule: ${EXTRA_RULE_NAMES[extra]}`}
                    className="mt-1"
                    onPress={() =>
                      reshape(
                        { ...draft, extras: draft.extras.filter((rule) => rule !== extra) },
                        '[aria-haspopup]',
                      )
                    }
                  />
                )}
              </div>
              {blanksOf(sentence).map(
                ({ id }) =>
                  errors[id] && (
                    <p
                      key={id}
                      id={`${prefix}${id}-error`}
                      className="mb-1 text-small wrap-anywhere text-danger"
                    >
                      {errors[id]}
                    </p>
                  ),
              )}
            </div>
          );
        })}
      </div>
      {hasHours(draft) && <HoursPreview hours={draft.hours} />}
      <div>
        <ButtonMenu actions={additions}>
          <Button small icon={Plus} isDisabled={additions.length === 0}>
            Add a rule
          </Button>
        </ButtonMenu>
      </div>
      {/* It keeps its height, or the buttons below would move between the press and the release of a click. */}
      <div className="mt-1 box-content min-h-[2lh] rounded-md bg-sunken px-2.5 py-1.5 text-small text-muted">
        {blanks.map(({ id, label, hint }) => (
          <p key={id} hidden={id !== shown}>
            <span className="font-medium text-ink">{label}:</span>{' '}
            <span id={`${prefix}${id}-hint`}>{hint}</span>
          </p>
        ))}
      </div>
    </fieldset>
  );
}
