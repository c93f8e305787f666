import { EXPECTATION_SYNTAXES } from '@lull/core/internal/contract';
import type { Expectation } from '@lull/core/internal/contract';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { ShellField } from '../editor/shell-field.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { Field, Select } from '../ui/fields.tsx';
import type { Binding } from '../ui/form.tsx';
import { PathField } from '../ui/path-field.tsx';
import { checkExpectation, NEW_EXPECTATION, rowsOf } from './expectation-draft.ts';

const CHOICES = Object.entries(EXPECTATION_SYNTAXES).map(
  ([type, { label }]) => [type as Expectation['type'], label] as const,
);

const HINTS: Record<Expectation['type'], string> = {
  fresh: 'It must be written during the run, and not be empty.',
  output: 'Anywhere in the output, exactly as written here.',
  'no-output': 'Anywhere in the output, exactly as written here.',
  check: 'It runs after the job’s work, and must exit 0.',
};

function ArgumentField({ type, ...binding }: Binding<string> & Pick<Expectation, 'type'>): ReactNode {
  const props = { label: EXPECTATION_SYNTAXES[type].argumentLabel, hint: HINTS[type], ...binding };
  if (type === 'fresh') return <PathField kind="folder" {...props} />;
  if (type === 'check') return <ShellField purpose="check" lines={1} {...props} />;
  return <Field code lines={1} {...props} />;
}

export function ExpectationFields({ value, onChange, error }: Binding<Expectation[]>): ReactNode {
  const rows = rowsOf(value);
  return (
    <>
      {rows.map((row, index) => (
        <fieldset
          key={index}
          aria-label={`Expectation ${index + 1}`}
          className="grid min-w-0 grid-cols-[minmax(11rem,2fr)_minmax(0,3fr)_1.75rem] items-start gap-2 border-l-2 pl-3 phone:fields-stacked"
        >
          <Select
            label={index === 0 ? 'Expect' : 'And expect'}
            options={CHOICES}
            value={row.type}
            onChange={(type) => onChange(rows.with(index, { ...row, type }))}
          />
          <ArgumentField
            type={row.type}
            value={row.argument}
            error={error && checkExpectation(row)}
            onChange={(argument) => onChange(rows.with(index, { ...row, argument }))}
          />
          {rows.length > 1 && (
            <IconButton
              icon={X}
              label={`Remove expectation ${index + 1}`}
              className="mt-5.5"
              onPress={() => onChange(rows.toSpliced(index, 1))}
            />
          )}
        </fieldset>
      ))}
      {error && !rows.some(checkExpectation) && <p className="text-small text-danger">{error}</p>}
      <div>
        <Button small icon={Plus} onPress={() => onChange([...rows, NEW_EXPECTATION])}>
          Add an expectation
        </Button>
      </div>
    </>
  );
}
