import { messageOf, NEED_SYNTAXES } from '@lull/core/internal/contract';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../ui/button.tsx';
import { Field, Select } from '../ui/fields.tsx';
import type { Binding } from '../ui/form.tsx';
import { PathField } from '../ui/path-field.tsx';
import { readNeed, syntaxOf } from './need-draft.ts';
import type { NeedDraft } from './need-draft.ts';

const CHOICES = NEED_SYNTAXES.map(({ usage, label }) => [usage, label] as const);
const NEW_NEED: NeedDraft = { usage: 'path:PATH', argument: '' };

function errorOf(need: NeedDraft): string | undefined {
  try {
    readNeed(need);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function ArgumentField({ need, ...field }: Binding<string> & { need: NeedDraft }): ReactNode {
  const { argument } = syntaxOf(need);
  if (!argument) return <span />;
  const { control, label, placeholder = '' } = argument;
  if (control === 'folder') return <PathField kind="folder" label={label} {...field} />;
  return (
    <Field
      code
      {...(control === 'shell-line' && { lines: 1 })}
      label={label}
      placeholder={placeholder}
      {...field}
    />
  );
}

export function NeedFields({ value: needs, onChange, error }: Binding<NeedDraft[]>): ReactNode {
  return (
    <fieldset aria-label="Needs" className="flex min-w-0 flex-col gap-2">
      {needs.map((need, index) => (
        <div key={index} className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_auto] items-start gap-2">
          <Select
            label={index === 0 ? 'Wait for' : 'And for'}
            options={CHOICES}
            value={need.usage}
            onChange={(usage) => onChange(needs.with(index, { usage, argument: '' }))}
          />
          <ArgumentField
            need={need}
            value={need.argument}
            error={error && errorOf(need)}
            onChange={(argument) => onChange(needs.with(index, { ...need, argument }))}
          />
          <IconButton
            icon={X}
            label={`Remove need ${index + 1}`}
            className="mt-5.5"
            onPress={() => onChange(needs.toSpliced(index, 1))}
          />
        </div>
      ))}
      {error && !needs.some(errorOf) && <p className="text-small text-danger">{error}</p>}
      <div className="flex items-center gap-2">
        <Button small icon={Plus} onPress={() => onChange([...needs, NEW_NEED])}>
          Add a need
        </Button>
        <p className="text-small text-muted">Such as a drive. Waiting does not use up an attempt.</p>
      </div>
    </fieldset>
  );
}
