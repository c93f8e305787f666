import { messageOf } from '@lull/core/internal/contract';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../ui/button.tsx';
import { Field, Select } from '../ui/fields.tsx';
import type { Binding } from '../ui/form.tsx';
import { PathField } from '../ui/path-field.tsx';
import { readNeed } from './need-draft.ts';
import type { NeedDraft } from './need-draft.ts';

const TYPES = [
  ['ac', 'Mains power'],
  ['online', 'The network'],
  ['host', 'A host and port'],
  ['path', 'A path or drive'],
  ['check', 'A check to pass'],
] as const;

function faultOf(need: NeedDraft): string | undefined {
  try {
    readNeed(need);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function NeedValue({ type, ...field }: Binding<string> & Pick<NeedDraft, 'type'>): ReactNode {
  if (type === 'host') return <Field code label="Host and port" placeholder="nas.local:445" {...field} />;
  if (type === 'path') return <PathField kind="folder" label="Path" {...field} />;
  if (type === 'check')
    return <Field code lines={1} label="Check" placeholder="A command that succeeds" {...field} />;
  return <span />;
}

export function NeedFields({ value: needs, onChange, error }: Binding<NeedDraft[]>): ReactNode {
  return (
    <fieldset aria-label="Needs" className="flex min-w-0 flex-col gap-2">
      {needs.map((need, index) => (
        <div key={index} className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_auto] items-start gap-2">
          <Select
            label={index === 0 ? 'Wait for' : 'And for'}
            options={TYPES}
            value={need.type}
            onChange={(type) => onChange(needs.with(index, { type, value: '' }))}
          />
          <NeedValue
            {...need}
            error={error && faultOf(need)}
            onChange={(value) => onChange(needs.with(index, { ...need, value }))}
          />
          <IconButton
            icon={X}
            label={`Remove need ${index + 1}`}
            className="mt-5.5"
            onPress={() => onChange(needs.toSpliced(index, 1))}
          />
        </div>
      ))}
      {error && !needs.some(faultOf) && <p className="text-small text-danger">{error}</p>}
      <div className="flex items-center gap-2">
        <Button small icon={Plus} onPress={() => onChange([...needs, { type: 'path', value: '' }])}>
          Add a need
        </Button>
        <p className="text-small text-muted">Such as a drive. Waiting for it costs no attempt.</p>
      </div>
    </fieldset>
  );
}
