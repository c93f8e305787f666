import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { forConsole } from '../data/hints.ts';

export function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  return warnings.map((warning) => (
    <p key={warning} className="flex gap-2 rounded-md bg-warning-wash px-2.5 py-1.5 wrap-anywhere">
      <TriangleAlert aria-label="Warning" className="mt-0.75 text-warning" />
      {forConsole(warning)}
    </p>
  ));
}
