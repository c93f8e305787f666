import { parse } from 'node:path';
import {
  didYouMean,
  JOB_OPTIONS,
  LIMITS,
  listFirst,
  LullError,
  parseDuration,
  parseTime,
  type JobSpec,
  type LineMessage,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { checkName, requireQueue } from '../../queue/store/queues.ts';
import { JOB_KEYS, readJobKeys } from '../../readers/job-keys.ts';
import { LocatedYaml, type Path } from '../../readers/located-yaml.ts';
import { readOptionKeys } from '../../readers/option-keys.ts';
import { resolveFolder } from '../../readers/paths.ts';
import { prepareJob } from '../../tasks/prepare-job.ts';
import { sealText } from '../../tasks/secret-addresses.ts';
import { joinedLocks } from '../warnings/doubtful-locks.ts';
import type { LocatedJob, WorkflowParts } from '../warnings/job-warnings.ts';
import { compileWorkflow, TOO_DEEP, type CompiledWorkflow, type Step } from './definition.ts';

const KINDS = ['run', 'http', 'sleep', 'wait', 'parallel', 'steps'] as const;

/** `queue` and `priority` are defaults for the steps that set neither. `lock` adds to the workflow's own. */
export interface WorkflowFile extends Pick<JobSpec, 'queue' | 'priority' | 'lock'> {
  text: string;
  fileName?: string | undefined;
  cwd?: string | undefined;
  path?: string | undefined;
}

function positiveDuration(text: string): number {
  const ms = parseDuration(text);
  if (ms > 0) return ms;
  throw new LullError('invalid', `"${text}" must be longer than zero.`, 'Give a duration such as 30s.');
}

const nameParser =
  (what: string) =>
  (name: string): string => (checkName(what, name), name);

type StepDefaults = Parameters<typeof readJobKeys>[3];

class StepReader {
  readonly jobs: LocatedJob[] = [];
  readonly #context: QueueContext;
  readonly #file: LocatedYaml;
  readonly #defaults: StepDefaults;
  readonly #names: string[] = [];

  constructor(context: QueueContext, file: LocatedYaml, defaults: StepDefaults) {
    this.#context = context;
    this.#file = file;
    this.#defaults = defaults;
  }

  list(value: unknown, path: Path): Step[] {
    if (path.length > 2 * LIMITS.stepNesting)
      return this.#file.addProblem(path, `${TOO_DEEP} Flatten them.`) ?? [];
    if (Array.isArray(value) && value.length > 0)
      return value.flatMap((item, index) => this.#step(item, [...path, index]) ?? []);
    this.#file.addProblem(path, `"${path.at(-1)}" must be a list of steps, such as "- run: echo hello".`);
    return [];
  }

  #step(value: unknown, path: Path): Step | undefined {
    const file = this.#file;
    const problemsBefore = file.problems.length;
    const kinds = KINDS.filter((kind) => typeof value === 'object' && value !== null && kind in value);
    const [kind] = kinds;
    const takesOptions = kind === undefined || kinds.some((each) => each === 'run' || each === 'http');
    const keys = file.map(value, path, [
      ...(kind ? kinds : KINDS),
      'name',
      ...(takesOptions ? JOB_KEYS : []),
    ]);
    if (kinds.length > 1)
      return file.addProblem(
        [...path, kinds[1] ?? ''],
        `A step does one thing, but this one has ${kinds.join(' and ')}. Start each step with a dash.`,
      );
    if (!kind)
      return file.problems.length > problemsBefore
        ? undefined
        : file.addProblem(path, `A step needs one of: ${KINDS.join(', ')}.`);

    const name = file.text(keys.name, [...path, 'name'], nameParser('step'));
    if (name !== undefined && this.#names.includes(name))
      file.addProblem([...path, 'name'], `Two steps are named "${name}". Rename one.`);
    const step = this.#action(kind, keys, path);
    if (name !== undefined) this.#names.push(name);
    return step && { ...step, name };
  }

  #action(kind: (typeof KINDS)[number], keys: Record<string, unknown>, step: Path): Step | undefined {
    const file = this.#file;
    const [value, path] = [keys[kind], [...step, kind]];
    if (kind === 'parallel') return { parallel: this.list(value, path) };
    if (kind === 'steps') return { steps: this.list(value, path) };
    if (kind === 'sleep') {
      if (typeof value === 'string' && /\d:\d\d/.test(value))
        return file.addProblem(path, `For a time of day, write: sleep: { until: "${value}" }`);
      if (typeof value === 'string') return { sleepMs: file.text(value, path, parseDuration) ?? 0 };
      const until = file.text(
        file.map(value, path, ['until']).until ?? '',
        [...path, 'until'],
        (text) => (parseTime(text, 0), text),
      );
      return until === undefined ? undefined : { sleepUntil: until };
    }
    if (kind === 'wait') {
      const { signal = '', timeout } =
        typeof value === 'string'
          ? { signal: value, timeout: undefined }
          : file.map(value, path, ['signal', 'timeout']);
      if (signal === '')
        return file.addProblem(
          path,
          'A wait needs a signal, as in "wait: { signal: approved, timeout: 1d }".',
        );
      if (typeof value === 'string' && /^\d+ ?[smhd]\w*$/.test(value))
        return file.addProblem(
          path,
          `A wait step waits for a signal. To wait for a duration, write "sleep: ${value}".`,
        );
      return {
        signal: file.text(signal, [...path, 'signal'], nameParser('signal')) ?? '',
        timeoutMs: file.text(timeout, [...path, 'timeout'], positiveDuration),
      };
    }

    const spec = readJobKeys(file, keys, step, this.#defaults);
    const source = spec?.http?.bodyFrom;
    if (source !== undefined && !this.#names.includes(source) && !/^step-\d+$/.test(source)) {
      file.addProblem(
        [...path, 'bodyFrom'],
        `No earlier step is named "${source}". ${didYouMean(source, this.#names)}`.trim(),
      );
    }
    if (spec) this.jobs.push({ line: file.lineOf([...step, kind]), spec });
    if (spec) file.at([...step, 'queue'], () => requireQueue(this.#context, spec.queue ?? DEFAULT_QUEUE));
    return spec && file.at(step, () => prepareJob(this.#context, spec));
  }
}

/** Reads a workflow from YAML or JSON. `definition` is set only when there are no problems. */
export function checkWorkflowFile(
  context: QueueContext,
  { text, fileName, cwd, lock = [], ...defaults }: WorkflowFile,
): { definition?: CompiledWorkflow | undefined; problems: LineMessage[] } & WorkflowParts {
  const folder = resolveFolder(cwd);
  const file = new LocatedYaml(text);
  if (file.problems.length > 0) return { problems: file.problems, jobs: [], warnings: [] };

  const keys = file.map(file.root, [], ['name', 'steps', 'deadline', 'repeat', 'lock', '$schema']);
  const after =
    typeof keys.repeat === 'object'
      ? (file.map(keys.repeat, ['repeat'], ['after']).after ?? '')
      : keys.repeat;
  const reader = new StepReader(context, file, { ...defaults, cwd: folder });
  const own = readOptionKeys(file, { lock: JOB_OPTIONS.lock }, keys, []).lock ?? [];
  const parsed = {
    name:
      file.text(keys.name, ['name'], nameParser('workflow')) ??
      (parse(fileName ?? '')
        .name.replace(/^[\s-]+/, '')
        .slice(0, LIMITS.nameLength)
        .trim() ||
        'workflow'),
    deadlineMs: file.text(keys.deadline, ['deadline'], positiveDuration),
    repeatAfterMs: file.text(after, ['repeat', 'after'], positiveDuration),
    lock: [...lock, ...own],
    steps: keys.steps === undefined && file.problems.length > 0 ? [] : reader.list(keys.steps, ['steps']),
  };
  const definition =
    file.problems.length > 0
      ? undefined
      : file.at(['steps'], () => compileWorkflow(parsed, { text: sealText(text, reader.jobs), cwd: folder }));
  const warnings = joinedLocks({ lock: own }).map((message) => ({ line: file.lineOf(['lock']), message }));
  return { definition, problems: file.listProblems(), jobs: reader.jobs, warnings };
}

export function readWorkflowFile(context: QueueContext, file: WorkflowFile): CompiledWorkflow {
  const { definition, problems } = checkWorkflowFile(context, file);
  if (definition) return definition;
  const lines = problems.map(
    ({ line, message }) => `${file.fileName ?? 'The workflow'}, line ${line}: ${message}`,
  );
  throw new LullError('invalid', listFirst(lines, 10).join('\n'));
}
