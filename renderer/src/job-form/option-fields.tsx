import { isRepeatable, toSentence } from '@lull/core/internal/contract';
import type { ListedOption, OptionEntry } from '@lull/core/internal/contract';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../ui/button.tsx';
import { Field, Select } from '../ui/fields.tsx';
import type { Binding } from '../ui/form.tsx';
import { PathField } from '../ui/path-field.tsx';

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
  const lines = isRepeatable(type) ? 2 : shape === 'text' ? 1 : undefined;
  return <Field code={shape !== 'word'} lines={lines} {...props} />;
}

interface ExtraOptionsProps {
  /** The options that have no field of their own in the form. */
  options: ListedOption[];
  /** The fields of those that the user has added. */
  added: Binding<string[]>;
  bind: object;
}

/** Offers further options on request, so that a new option never adds a field to a form by itself. */
export function ExtraOptions({ options, added, bind }: ExtraOptionsProps): ReactNode {
  const bindings = bind as Record<string, Binding<string>>;
  const unused = options.filter(({ field }) => !added.value.includes(field));
  const [next] = unused;
  return (
    <>
      {added.value.map((field, index) => {
        const [option, binding] = [options.find((each) => each.field === field), bindings[field]];
        if (!option || !binding) return null;
        return (
          <div key={index} className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_auto] items-start gap-2">
            <Select
              label="Option"
              options={[option, ...unused].map((each) => [each.field, each.label] as const)}
              value={field}
              onChange={(other) => added.onChange(added.value.with(index, other))}
            />
            <OptionField option={option} hint={toSentence(option.help)} {...binding} />
            <IconButton
              icon={X}
              label={`Remove the option ${option.label}`}
              className="mt-5.5"
              onPress={() => added.onChange(added.value.toSpliced(index, 1))}
            />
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
