import { resolve } from 'node:path';
import { jobSpec, parseDuration, type JobSpec } from '../contract/index.ts';
import type { LocatedYaml, Path } from './located-yaml.ts';
import { expandHome } from './paths.ts';

/** The job options as a file has them: the flags in camel case. */
export const JOB_KEYS = [
  'queue',
  'priority',
  'attempts',
  'backoff',
  'timeout',
  'onCrash',
  'cwd',
  'env',
  'envFile',
  'needs',
  'shell',
  'stdin',
] as const;

const FILE_KEYS: Record<string, string> = { command: 'run', backoffMs: 'backoff', timeoutMs: 'timeout' };

function readRequest(file: LocatedYaml, value: unknown, path: Path): JobSpec['http'] {
  if (typeof value === 'string') return { url: value };
  const { url, method, headers, header, body, bodyFrom } = file.map(value, path, [
    'url',
    'method',
    'headers',
    'header',
    'body',
    'bodyFrom',
  ]);
  const lines = file.texts(header, [...path, 'header']) ?? [];
  const pairs = [
    ...Object.entries(file.textMap(headers, [...path, 'headers']) ?? {}),
    ...lines.map((line): [string, string] => [
      line.split(':')[0]?.trim() ?? '',
      line.replace(/^[^:]*:?/, '').trim(),
    ]),
  ];
  const isData = typeof body === 'object';
  if (isData && !pairs.some(([name]) => /^content-type$/i.test(name)))
    pairs.push(['Content-Type', 'application/json']);
  return {
    url: file.text(url, [...path, 'url']) ?? '',
    method: file.text(method, [...path, 'method']),
    headers: pairs,
    body: isData ? file.json([...path, 'body']) : file.text(body, [...path, 'body']),
    bodyFrom: file.text(bodyFrom, [...path, 'bodyFrom']),
  };
}

/** Reads `run` or `http` with the job options beside it. Undefined when there is a problem. */
export function readJobKeys(
  file: LocatedYaml,
  keys: Record<string, unknown>,
  path: Path,
  from: Pick<JobSpec, 'path' | 'queue' | 'priority'> & { cwd: string },
): JobSpec | undefined {
  const problemsBefore = file.problems.length;
  const text = <Value = string>(key: string, parse?: (given: string) => Value): Value | undefined =>
    file.text(keys[key], [...path, key], parse);
  const { run, http } = keys;
  const result = jobSpec.safeParse({
    command: typeof run === 'string' ? run : file.texts(run, [...path, 'run']),
    http: http === undefined ? undefined : readRequest(file, http, [...path, 'http']),
    queue: text('queue') ?? from.queue,
    priority: text('priority') ?? from.priority,
    ...Object.fromEntries(['onCrash', 'envFile', 'shell', 'stdin'].map((key) => [key, text(key)])),
    attempts: text('attempts', (given) => (/^\d+$/.test(given) ? Number(given) : 0)),
    backoffMs: text('backoff', parseDuration),
    timeoutMs: text('timeout', parseDuration),
    cwd: resolve(from.cwd, expandHome(text('cwd') ?? '.')),
    path: from.path,
    env: file.textMap(keys.env, [...path, 'env']),
    needs: file.texts(keys.needs, [...path, 'needs']),
  });
  for (const issue of result.error?.issues ?? []) {
    const within = issue.path.map((part) =>
      typeof part === 'number' ? part : (FILE_KEYS[String(part)] ?? String(part)),
    );
    const message =
      issue.code === 'invalid_value' ? `must be one of ${issue.values.join(', ')}` : issue.message;
    file.complain(
      [...path, ...within],
      `"${within.findLast((part) => typeof part === 'string')}" ${message}.`,
    );
  }
  return file.problems.length === problemsBefore ? result.data : undefined;
}
