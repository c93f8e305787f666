import type { ComponentProps, ReactNode } from 'react';

const HEAD = 'sticky top-0 z-1 bg-surface text-small text-muted shadow-[inset_0_-1px_var(--color-line)]';

interface Props extends Pick<
  ComponentProps<'table'>,
  'onPointerMove' | 'onPointerLeave' | 'onKeyDown' | 'children'
> {
  label: string;
  /** The classes of each header, by its text. The header "Actions" is only for screen readers. */
  columns: Record<string, string>;
  /** What a header shows in place of its text. */
  headers?: Record<string, ReactNode>;
  headClassName?: string;
}

/** A table that fills its screen, and scrolls under its header. */
export function Table({ label, columns, headers, headClassName = '', children, ...props }: Props): ReactNode {
  return (
    <div className="min-h-0 flex-1 scroll-pt-7.5 overflow-y-auto">
      <table {...props} aria-label={label} className="w-full table-fixed text-left whitespace-nowrap">
        <thead className={`${HEAD} ${headClassName}`}>
          <tr className="h-7.5 *:font-medium">
            {Object.entries(columns).map(([header, className]) => (
              <th key={header} className={className}>
                {header === 'Actions' ? (
                  <span className="sr-only">{header}</span>
                ) : (
                  (headers?.[header] ?? header)
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** Covers its whole row, which must be `relative`. So must any other control in the row, to stay above it. */
export function RowButton(props: ComponentProps<'button'>): ReactNode {
  return (
    <button
      {...props}
      type="button"
      className="block max-w-full truncate font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-active focus-visible:after:outline-2"
    />
  );
}

export function ActionsCell({ children }: { children: ReactNode }): ReactNode {
  return (
    <td className="px-2">
      <div className="relative flex justify-end">{children}</div>
    </td>
  );
}
