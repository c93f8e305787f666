import { resolve } from 'node:path';
import { jobSpec, parseDuration, type JobSpec } from '../contract/index.ts';
import type { LocatedYaml, Path } from './located-yaml.ts';
import { expandHome } from './paths.ts';

/** They stand beside `http` as their flags do, or within it. */
const REQUEST_KEYS = ['method', 'header', 'headers', 'body'] as const;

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
  ...REQUEST_KEYS,
] as const;

const FILE_KEYS: Record<string, string> = { command: 'run', backoffMs: 'backoff', timeoutMs: 'timeout' };

function readRequest(file: LocatedYaml, keys: Record<string, unknown>, job: Path): JobSpec['http'] {
  const { http } = keys;
  const stray = typeof http === 'string' ? undefined : REQUEST_KEYS.find((key) => key in keys);
  if (stray)
    file.complain(
      [...job, stray],
      `"${stray}" belongs ${http ? 'within "http", beside its "url"' : 'to "http"'}.`,
    );
  if (http === undefined) return undefined;
  const path = typeof http === 'string' ? job : [...job, 'http'];
  const { url, method, headers, header, body, bodyFrom }: Record<string, unknown> =
    typeof http === 'string'
      ? { ...keys, url: http }
      : file.map(http, path, ['url', ...REQUEST_KEYS, 'bodyFrom']);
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

/** Keys and values, or a list of `NAME=value` as the flag takes them. */
function readVariables(file: LocatedYaml, value: unknown, path: Path): JobSpec['env'] {
  if (!Array.isArray(value) && typeof value !== 'string') return file.textMap(value, path);
  return Object.fromEntries(
    (file.texts(value, path) ?? []).flatMap((line, index) => {
      const [, name, text] = /^([^=]*)=(.*)$/s.exec(line) ?? [];
      if (name === undefined) file.complain([...path, index], '"env" takes NAME=value, or keys and values.');
      return name === undefined ? [] : [[name, text ?? '']];
    }),
  );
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
  const { run } = keys;
  const result = jobSpec.safeParse({
    command: typeof run === 'string' ? run : file.texts(run, [...path, 'run']),
    http: readRequest(file, keys, path),
    queue: text('queue') ?? from.queue,
    priority: text('priority') ?? from.priority,
    ...Object.fromEntries(['onCrash', 'envFile', 'shell', 'stdin'].map((key) => [key, text(key)])),
    attempts: text('attempts', (given) => (/^\d+$/.test(given) ? Number(given) : 0)),
    backoffMs: text('backoff', parseDuration),
    timeoutMs: text('timeout', parseDuration),
    cwd: resolve(from.cwd, expandHome(text('cwd') ?? '.')),
    path: from.path,
    env: readVariables(file, keys.env, [...path, 'env']),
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
