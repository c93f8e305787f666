import { formatCount, plural } from '@lull/core/internal/contract';
import { ChevronRight } from 'lucide-react';
import { Fragment } from 'react';
import type { ReactNode } from 'react';
import { useAddressField } from '../../navigation/address-field.ts';
import type { AddressField } from '../../navigation/address-field.ts';
import { Button } from '../../ui/button.tsx';
import { sumOf } from './parts.ts';
import type { Part } from './parts.ts';

interface Props<Name> {
  /** What the bar counts, in the singular. */
  noun: string;
  recoveryId: number;
  parts: Part<Name>[];
  /** Renders the items that one part counts. */
  children: (name: Name) => ReactNode;
}

/** The parts that are unfolded, such as `12-job-reclaimed`. */
const OPEN_FIELD: AddressField<string[]> = {
  name: 'open',
  parse: (text) => text?.split('.') ?? [],
  format: (parts) => parts.join('.') || undefined,
};

const label = ({ count, word }: Part<string>): string => `${formatCount(count)} ${word}`;

export function Breakdown<Name extends string>({
  noun,
  recoveryId,
  parts,
  children,
}: Props<Name>): ReactNode {
  const [opened, setOpened] = useAddressField(OPEN_FIELD);
  const prefix = `${recoveryId}-${noun}-`;
  const open = parts.find(({ name }) => opened.includes(prefix + name))?.name;
  const setOpen = (name: Name | null): void =>
    setOpened([...opened.filter((each) => !each.startsWith(prefix)), ...(name ? [prefix + name] : [])]);
  if (parts.length === 0) return null;
  const summed = parts.filter(({ fill }) => fill !== null);
  const total = plural(sumOf(parts), noun);
  const button = (part: Part<Name>): ReactNode => (
    <Button
      key={part.name}
      small
      variant="quiet"
      aria-expanded={open === part.name}
      onPress={() => setOpen(open === part.name ? null : part.name)}
      className="aria-expanded:text-ink"
    >
      <span className={`size-2 rounded-xs ${part.fill ?? 'border border-muted'}`} />
      {label(part)}
      <ChevronRight className={open === part.name ? 'rotate-90' : ''} />
    </Button>
  );
  return (
    <div className="mt-2 max-w-160 tabular-nums">
      {summed.length > 0 && (
        <>
          <div
            role="img"
            aria-label={`${total}: ${summed.map(label).join(', ')}`}
            className="flex h-1.5 gap-0.5 overflow-hidden rounded-full"
          >
            {summed.map(({ name, count, fill }) => (
              <span key={name} style={{ flexGrow: count }} className={`min-w-1 ${fill}`} />
            ))}
          </div>
          <div className="mt-1 -ml-2 flex flex-wrap items-center">
            {summed.map(button)}
            <span className="ml-auto text-small text-muted">{total} in all</span>
          </div>
        </>
      )}
      <div className="-ml-2 flex">{parts.filter(({ fill }) => fill === null).map(button)}</div>
      {open && <Fragment key={open}>{children(open)}</Fragment>}
    </div>
  );
}
