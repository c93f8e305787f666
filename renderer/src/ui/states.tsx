import { codeOf, toErrorData } from '@lull/core/internal/contract';
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, LoaderCircle, Unplug } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { isUnreachable } from '../data/push.ts';
import { Button } from './button.tsx';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** A button for what the user can do next. */
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="flex min-h-0 flex-1 flex-col items-center justify-center-safe gap-1 overflow-y-auto p-6 text-center">
      <span className="mb-2 rounded-lg border bg-sunken p-2.5 text-muted">
        <Icon className="size-4.5" />
      </span>
      <h2 className="max-w-full font-semibold wrap-anywhere">{title}</h2>
      <p className="max-w-96 text-pretty wrap-anywhere text-muted">{children}</p>
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    // Most queries take milliseconds, and without the delay this would flash before each.
    <output className="flex flex-1 items-center justify-center gap-2 p-6 text-muted transition-opacity delay-200 starting:opacity-0">
      <LoaderCircle className="motion-safe:animate-spin" />
      Loading…
    </output>
  );
}

export function ErrorNote({ error, className = '' }: { error: unknown; className?: string }): ReactNode {
  const { message, hint } = toErrorData(error);
  return (
    <div role="alert" className={`flex gap-2 rounded-md bg-danger-wash px-2.5 py-2 ${className}`}>
      <CircleAlert className="mt-0.75 text-danger" />
      <p className="wrap-anywhere">
        <span className="font-medium text-danger">{message}</span> {hint}
      </p>
    </div>
  );
}

export function Failure({ error, onRetry }: { error: unknown; onRetry: () => void }): ReactNode {
  const { message, hint } = toErrorData(error);
  const unreachable = isUnreachable(error);
  return (
    <div role="alert" className="flex min-h-0 flex-1 flex-col">
      <Empty
        icon={unreachable ? Unplug : CircleAlert}
        title={unreachable ? 'The engine cannot be reached' : 'This cannot be shown'}
        action={<Button onPress={onRetry}>Try again</Button>}
      >
        {message} {hint}
      </Empty>
    </div>
  );
}

/** Shown while a query has no result: it is loading, has failed or cannot reach the engine. */
export function QueryFallback({ query }: { query: UseQueryResult }): ReactNode {
  return query.isError ? <Failure error={query.error} onRetry={() => void query.refetch()} /> : <Loading />;
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** Shown in place of the error, if what was asked for no longer exists. */
  notFound?: ReactNode;
  children: (data: Data) => ReactNode;
}

export function Loaded<Data>({ query, notFound, children }: LoadedProps<Data>): ReactNode {
  if (notFound && codeOf(query.error) === 'not-found') return notFound;
  return query.isSuccess ? children(query.data) : <QueryFallback query={query} />;
}
