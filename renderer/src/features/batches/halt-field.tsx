import { HALT_SAMPLE } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Field } from '../../ui/fields.tsx';
import type { Binding } from '../../ui/form.tsx';

const HINT = `Such as 5, or 10%. A percentage is of the jobs that have ended, or of the first ${HALT_SAMPLE}.`;

export function HaltField(binding: Binding<string>): ReactNode {
  return <Field label="Halt after this many failures" placeholder="Never" hint={HINT} {...binding} />;
}
