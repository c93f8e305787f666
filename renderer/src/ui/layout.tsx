import { ArrowLeft } from 'lucide-react';
import { Fragment, useEffect } from 'react';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';

interface ScreenProps {
  title: string;
  /** A button before the title, which returns to the list. */
  back?: { label: string; onPress: () => void };
  actions?: ReactNode;
  children: ReactNode;
}

export function Screen({ title, back, actions, children }: ScreenProps): ReactNode {
  // A browser lists its history and its bookmarks by title.
  useEffect(() => void (document.title = `${title} · Lull`), [title]);
  return (
    <>
      <header className="flex h-11 shrink-0 items-center gap-2 border-b px-4 phone:h-auto phone:min-h-11 phone:flex-wrap phone:py-1.5">
        {back && <IconButton icon={ArrowLeft} className="-ml-2" {...back} />}
        <h1 title={title} className="mr-auto truncate text-title font-semibold phone:max-w-[calc(100%-2rem)]">
          {title}
        </h1>
        {actions && (
          <div className="contents phone:flex phone:flex-wrap phone:items-center phone:gap-2 phone:ml-auto">
            {actions}
          </div>
        )}
      </header>
      {children}
    </>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="border-b px-4 py-3 last:border-b-0">
      <h2 className="mb-2 font-semibold">{title}</h2>
      {children}
    </section>
  );
}

/** A list of names and values. Entries whose value is null or undefined are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[min(7.5rem,30%)_minmax(0,1fr)] content-start items-baseline gap-x-3 gap-y-1">
      {Object.entries(facts)
        .filter(([, value]) => value !== null && value !== undefined)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function Code({ children }: { children: ReactNode }): ReactNode {
  return <code className="font-mono text-small wrap-anywhere whitespace-pre-wrap">{children}</code>;
}

/** The placeholder for an empty table cell. */
export function None(): ReactNode {
  return <span className="text-muted">–</span>;
}
