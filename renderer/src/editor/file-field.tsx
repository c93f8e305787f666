import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { CodeField } from './code-field.tsx';
import type { CodeFieldProps } from './code-field.tsx';

const FILES = {
  workflow: {
    label: 'Workflow, in YAML or JSON',
    placeholder: `name: weekly-report
steps:
  - run: ./request-export.sh
  - sleep: 30m
  - wait: { signal: approved, timeout: 1d }
  - run: ./publish.sh`,
  },
  config: {
    label: 'Config, in YAML or JSON',
    placeholder: `schedules:
  backup:
    cron: "0 2 * * *"
    run: restic backup ~/work`,
  },
};

interface Props extends Omit<CodeFieldProps, 'label' | 'language' | 'placeholder' | 'aside'> {
  kind: keyof typeof FILES;
}

/** The editor of a workflow or a config. */
export function FileField({ kind, ...props }: Props): ReactNode {
  const queues = useRead('queues.list', {}).data?.map(({ name }) => name) ?? [];
  const aside = <span className="text-small text-muted phone:hidden">Ctrl+Space lists the keys</span>;
  return <CodeField {...FILES[kind]} language={{ name: kind, queues }} aside={aside} {...props} />;
}
