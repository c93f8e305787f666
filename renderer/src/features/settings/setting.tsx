import type { ReactNode } from 'react';

interface Props {
  name: string;
  about: ReactNode;
  /** Its controls. */
  children: ReactNode;
}

export function Setting({ name, about, children }: Props): ReactNode {
  return (
    <div role="group" aria-label={name} className="flex flex-wrap items-center gap-x-6 gap-y-1.5 py-1.5">
      <div className="min-w-40 flex-1">
        <p>{name}</p>
        <p className="text-small wrap-anywhere text-muted">{about}</p>
      </div>
      <div className="flex shrink-0 items-center gap-2">{children}</div>
    </div>
  );
}
