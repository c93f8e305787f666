import { createHash } from 'node:crypto';
import type { JobSpec } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { selectSchedules } from './store.ts';
import type { CrontabEntry } from './crontab/parse.ts';

const hashOf = (parts: unknown[]): string => createHash('sha256').update(JSON.stringify(parts)).digest('hex');

/** Lull ignores MAILTO and MAILFROM, so they are left out. */
function keyWithVariables({ expression, command, stdin, env }: CrontabEntry): string {
  const names = Object.keys(env).filter((name) => !name.startsWith('MAIL'));
  return hashOf([expression, command.trim(), stdin, names.sort().map((name) => [name, env[name]])]);
}

const keyOfLine = ({
  expression,
  command,
  stdin,
}: Pick<CrontabEntry, 'expression' | 'command' | 'stdin'>): string =>
  hashOf([expression, command.trim(), stdin]);

/** Identifies a line across imports, with and without the variables above it. Earlier releases stored only the first. */
export const importKeyOf = (entry: CrontabEntry): string => `${keyWithVariables(entry)} ${keyOfLine(entry)}`;

interface EarlierImport {
  name: string;
  hasOtherVariables: boolean;
}

/**
 * The schedules that these lines became at earlier imports, by import key. A crontab can have one line twice with
 * different variables, so a schedule stands for a line with other variables only if no line matches it exactly.
 */
export function findEarlierImports(
  context: QueueContext,
  entries: CrontabEntry[],
): Map<string, EarlierImport> {
  const wanted = new Map(entries.map((entry) => [keyWithVariables(entry), importKeyOf(entry)]));
  const keys = context.catalog.sql<{ id: number; key: string }>(
    'SELECT id, import_key AS key FROM schedules WHERE import_key IS NOT NULL',
  );
  const keyById = new Map(keys.all().map(({ id, key }) => [id, key.split(' ')]));
  const found = new Map<string, EarlierImport>();
  const unclaimed = new Map<string, string[]>();
  for (const { id, name, expression, spec } of selectSchedules(
    context,
    'import_key IS NOT NULL ORDER BY id',
  )) {
    const { command, stdin = null } = JSON.parse(spec ?? '{}') as JobSpec;
    const [exact = '', line = keyOfLine({ expression, command: String(command), stdin })] =
      keyById.get(id) ?? [];
    const key = wanted.get(exact);
    if (key) found.set(key, { name, hasOtherVariables: false });
    else unclaimed.set(line, [...(unclaimed.get(line) ?? []), name]);
  }
  for (const key of wanted.values()) {
    const name = found.has(key) ? undefined : unclaimed.get(key.split(' ')[1] ?? '')?.shift();
    if (name !== undefined) found.set(key, { name, hasOtherVariables: true });
  }
  return found;
}
