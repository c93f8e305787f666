import { HOOK_FIELDS, toSentence } from '@lull/core/internal/contract';
import type { ListedOption, OptionEntry } from '@lull/core/internal/contract';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { ShellField } from '../editor/shell-field.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { Field, Select } from '../ui/fields.tsx';
import type { Binding } from '../ui/form.tsx';
import { PathField } from '../ui/path-field.tsx';
import { takesLines } from './option-draft.ts';
import type { OptionLook } from './option-looks.ts';

interface OptionFieldProps extends Binding<string> {
  option: OptionEntry;
  label?: string;
  hint?: string;
  placeholder?: string;
  lines?: number;
}

/** The control for an option's type, with the option's label unless another is given. */
export function OptionField({ option: { type, label }, ...given }: OptionFieldProps): ReactNode {
  const props = { label, ...given };
  const { shape, choices } = type;
  if (choices) return <Select options={[['', 'Default'], ...Object.entries(choices)]} {...props} />;
  if (shape === 'file' || shape === 'folder') return <PathField kind={shape} {...props} />;
  const lines = takesLines(type) ? 2 : shape === 'text' ? 1 : undefined;
  return <Field code={shape !== 'word'} lines={lines} {...props} />;
}

interface ExtraOptionsProps {
  /** The options that have no field of their own in the form. */
  options: ListedOption[];
  /** The fields of those that the user has added. */
  added: Binding<string[]>;
  bind: object;
  looks?: Record<string, OptionLook>;
  /** For an option that needs more than one control: the rows to show beneath its name. */
  editors?: Record<string, ReactNode>;
}

/** Offers further options on request, so that a new option never adds a field to a form by itself. */
export function ExtraOptions({
  options,
  added,
  bind,
  looks = {},
  editors = {},
}: ExtraOptionsProps): ReactNode {
  const bindings = bind as Record<string, Binding<string>>;
  const unused = options.filter(({ field }) => !added.value.includes(field));
  const [next] = unused;
  return (
    <>
      {added.value.map((field, index) => {
        const [option, binding] = [options.find((each) => each.field === field), bindings[field]];
        if (!option || !binding) return null;
        const { group: _group, hint = toSentence(option.help), ...look } = looks[field] ?? {};
        const hook = HOOK_FIELDS.find((each) => each === field);
        const offered = options.filter((each) => each === option || unused.includes(each));
        return (
          <div key={index} className="flex min-w-0 flex-col gap-2 border-t pt-2.5">
            {/* The menu shows the option's name, so the labels are left to screen readers. */}
            <div className="relative grid grid-cols-[minmax(0,1fr)_1.75rem] items-start gap-x-2 gap-y-1.5 [&_label]:sr-only">
              <div className="max-w-60">
                <Select
                  label="Option"
                  options={offered.map((each) => [each.field, each.label, looks[each.field]?.group] as const)}
                  value={field}
                  onChange={(other) => added.onChange(added.value.with(index, other))}
                />
              </div>
              <IconButton
                icon={X}
                label={`Remove the option ${option.label}`}
                onPress={() => added.onChange(added.value.toSpliced(index, 1))}
              />
              {editors[field] ? (
                <p className="text-small text-muted">{hint}</p>
              ) : hook ? (
                <ShellField
                  key={hook}
                  purpose={hook}
                  label={option.label}
                  lines={1}
                  hint={hint}
                  {...look}
                  {...binding}
                />
              ) : (
                <OptionField option={option} hint={hint} {...look} {...binding} />
              )}
            </div>
            {editors[field]}
          </div>
        );
      })}
      {next && (
        <div>
          <Button small icon={Plus} onPress={() => added.onChange([...added.value, next.field])}>
            Add an option
          </Button>
        </div>
      )}
    </>
  );
}
