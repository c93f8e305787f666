import { resolve } from 'node:path';
import { jobOptionsFor, jobSpec, type JobSpec } from '../contract/index.ts';
import type { LocatedYaml, Path } from './located-yaml.ts';
import { keysOf, readOptionKeys } from './option-keys.ts';
import { expandHome } from './paths.ts';

const REQUEST_OPTIONS = jobOptionsFor(['request']);
// In a workflow, `name` names the step, so each kind of file reads that key itself.
const { name: _name, ...OTHER_OPTIONS } = jobOptionsFor(['job', 'planning', 'payload']);

/** These go beside `http: URL`, or inside `http` beside its `url`. `headers` takes keys and values. */
const REQUEST_KEYS = [...keysOf(REQUEST_OPTIONS), 'headers'];

/** The keys of the job options in a config or workflow file. */
export const JOB_KEYS = [...keysOf(OTHER_OPTIONS), ...REQUEST_KEYS];

function readRequest(file: LocatedYaml, keys: Record<string, unknown>, job: Path): object | undefined {
  const { http } = keys;
  const misplaced = typeof http === 'string' ? undefined : REQUEST_KEYS.find((key) => key in keys);
  if (misplaced) {
    const place = http ? 'within "http", beside its "url"' : 'to "http"';
    file.addProblem([...job, misplaced], `"${misplaced}" belongs ${place}.`);
  }
  if (http === undefined) return undefined;
  const path = typeof http === 'string' ? job : [...job, 'http'];
  const given: Record<string, unknown> =
    typeof http === 'string'
      ? { ...keys, url: http }
      : file.map(http, path, ['url', ...REQUEST_KEYS, 'bodyFrom']);

  const isJson = typeof given.body === 'object';
  const body = isJson ? file.json([...path, 'body']) : given.body;
  // In a file, a name with no colon is a header with an empty value.
  const header = file.texts(given.header, [...path, 'header'])?.map((line) => line.replace(/^[^:]+$/, '$&:'));
  const options = readOptionKeys(file, REQUEST_OPTIONS, { ...given, header, body }, path);
  const headers = [
    ...Object.entries(file.textMap(given.headers, [...path, 'headers']) ?? {}),
    ...(options.headers ?? []),
  ];
  if (isJson && !headers.some(([name]) => /^content-type$/i.test(name)))
    headers.push(['Content-Type', 'application/json']);
  return {
    url: file.text(given.url, [...path, 'url']) ?? '',
    ...options,
    headers,
    bodyFrom: file.text(given.bodyFrom, [...path, 'bodyFrom']),
  };
}

/** Reads `run` or `http`, and the job options beside it. Returns undefined if there is a problem. */
export function readJobKeys(
  file: LocatedYaml,
  keys: Record<string, unknown>,
  path: Path,
  defaults: Pick<JobSpec, 'path' | 'queue' | 'priority'> & { cwd: string },
  schema: typeof jobSpec = jobSpec,
): JobSpec | undefined {
  const problemsBefore = file.problems.length;
  const { run } = keys;
  const cwd = resolve(defaults.cwd, expandHome(file.text(keys.cwd, [...path, 'cwd']) ?? '.'));
  const result = schema.safeParse({
    command: typeof run === 'string' ? run : file.texts(run, [...path, 'run']),
    http: readRequest(file, keys, path),
    path: defaults.path,
    queue: defaults.queue,
    priority: defaults.priority,
    ...readOptionKeys(file, OTHER_OPTIONS, { ...keys, cwd }, path),
  });
  for (const issue of result.error?.issues ?? []) {
    const within = (issue.path as Path).map((part) => (part === 'command' ? 'run' : part));
    const key = within.findLast((part) => typeof part === 'string');
    file.addProblem([...path, ...within], `"${key}" ${issue.message}.`);
  }
  return file.problems.length === problemsBefore ? result.data : undefined;
}
