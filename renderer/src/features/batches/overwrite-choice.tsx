import { plural } from '@lull/core/internal/contract';
import { useId } from 'react';
import type { ReactNode } from 'react';
import { Checkbox } from '../../ui/fields.tsx';
import type { Binding } from '../../ui/form.tsx';

/** Offered only when `inTheWay` files would be replaced, and shown for as long as it is on. */
export function OverwriteChoice({ inTheWay, ...choice }: Binding<boolean> & { inTheWay: number }): ReactNode {
  const id = useId();
  if (inTheWay === 0 && !choice.value) return null;
  return (
    <div className="flex flex-col">
      <Checkbox label="Overwrite files that this batch did not make" describedBy={id} {...choice} />
      <p id={id} className="pl-5.25 text-small text-muted">
        {choice.value
          ? 'Each result replaces whatever file has its name, even an original. That cannot be undone.'
          : `${plural(inTheWay, 'file is', 'files are')} in the way of a result. An earlier batch’s results count as such too.`}
      </p>
    </div>
  );
}
