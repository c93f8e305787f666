import { MAX_PAGE } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { Select } from '../ui/fields.tsx';
import type { Binding } from '../ui/form.tsx';

export function BatchChoice(choice: Binding<string>): ReactNode {
  const names = useRead('batches.list', { limit: MAX_PAGE }).data?.items.map(({ name }) => name) ?? [];
  const options = [...new Set([choice.value, ...names])]
    .toSorted()
    .map((name) => [name, name || (names.length > 0 ? 'Choose a batch' : 'There is no batch yet')] as const);
  return (
    <Select
      label="Batch"
      options={options}
      hint="Each run goes over its folder or list again, for what is new, changed or failed."
      {...choice}
    />
  );
}
