import { Option } from 'commander';
import {
  describeDetail,
  formatRelative,
  formatTime,
  LullError,
  plural,
  workflowState,
  type JobResult,
  type Workflow,
  type WorkflowDetail,
  type WorkflowState,
  type WorkflowStep,
} from '../../contract/index.ts';
import { parseWorkflowId, wholeNumber, repeated } from '../input/arguments.ts';
import { currentFolder } from '../input/current-folder.ts';
import { readWorkflowSource } from '../input/job-spec.ts';
import { readPages, type ListOptions } from '../input/listing.ts';
import {
  fields,
  printable,
  printWarnings,
  stateCell as jobCell,
  table,
  type Cell,
} from '../output/printing.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

type ListFlags = ListOptions & { state?: WorkflowState; search?: string };

function stateCell(state: string, result: JobResult | null): Cell {
  if (result) return jobCell('succeeded', result);
  return state === 'failed' || state === 'timed-out' ? { text: state, colour: 'red' } : state;
}

function workflowTable(workflows: Workflow[]): string {
  return table(workflows, [
    { title: 'ID', cell: ({ id }) => String(id), align: 'right' },
    { title: 'NAME', cell: ({ name }) => name, shrinks: true },
    { title: 'STATE', cell: ({ state, result }) => stateCell(state, result) },
    { title: 'STEPS', cell: ({ stepsDone, stepsTotal }) => `${stepsDone} of ${stepsTotal}`, align: 'right' },
    { title: 'STARTED', cell: ({ createdAt }) => formatRelative(createdAt, Date.now()) },
    { title: 'DETAIL', cell: describeDetail, shrinks: true },
  ]);
}

function stepTable(steps: WorkflowStep[]): string {
  const indent = ({ parent }: WorkflowStep): string => {
    const group = steps.find(({ name }) => name === parent);
    return group ? `  ${indent(group)}` : '';
  };
  const due = ({ state, dueAt, type }: WorkflowStep): string | null =>
    state === 'waiting' && dueAt
      ? `${type === 'sleep' ? 'Ends' : 'Times out'} ${formatRelative(dueAt, Date.now())}`
      : null;
  return table(steps, [
    { title: 'STEP', cell: (step) => indent(step) + step.name, shrinks: true },
    { title: 'STATE', cell: ({ state, jobResult }) => stateCell(state, jobResult) },
    { title: 'JOB', cell: ({ jobId }) => (jobId === null ? '' : String(jobId)), align: 'right' },
    { title: 'ACTION', cell: ({ summary }) => summary, shrinks: true },
    {
      title: 'DETAIL',
      cell: (step) => describeDetail(step) || (due(step) ?? step.result ?? ''),
      shrinks: true,
    },
  ]);
}

function describe(workflow: WorkflowDetail): string {
  const { id, name, run, deadlineAt, awaiting } = workflow;
  const summary = fields([
    ['Workflow', `${id}, ${name}${run > 1 ? `, run ${run}` : ''}`],
    ['State', stateCell(workflow.state, workflow.result)],
    ['Detail', describeDetail(workflow)],
    ['Deadline', deadlineAt && formatTime(deadlineAt)],
    ['Schedule', workflow.schedule],
    ['Unused signals', workflow.kept.join(', ')],
    ['To continue', awaiting[0] && `lull workflow signal ${id} ${awaiting[0]}`],
  ]);
  return `${summary}\n\n${stepTable(workflow.steps)}`;
}

const summarise = (done: string, { id, name, detail }: Workflow): string =>
  printable(`${done} workflow ${id}, ${name}.${detail ? ` ${detail.replace(/\.$/, '')}.` : ''}`);

function registerStart(workflow: LullCommand): void {
  const start = workflow
    .command('start')
    .description('start a workflow; its commands run in the current folder')
    .argument('<file>', 'YAML or JSON, or - for standard input')
    .option('--lock <name>', 'hold this lock from its first job to its end; repeatable', repeated)
    .option('--dry-run', 'check the file and show its steps')
    .examples('lull workflow start weekly-report.yaml');
  start.handle<{ dryRun?: boolean; lock?: string[] }>(
    async ({ session, args: [file = ''], options, printResult }) => {
      const source = await readWorkflowSource(file);
      const written = {
        ...source,
        cwd: currentFolder(source.text),
        path: process.env.PATH,
        lock: options.lock,
      };
      if (options.dryRun) {
        const check = await session.call('workflows.check', written);
        const problems = check.problems.map(({ line, message }) => `${file}, line ${line}: ${message}`);
        if (check.name === null) throw new LullError('invalid', problems.join('\n'));
        printWarnings(check.warnings, file);
        return printResult(check, () => stepTable(check.steps));
      }
      const started = await session.call('workflows.start', written);
      const { id, name } = started;
      printResult(started, () =>
        printable(`Started workflow ${id}, ${name}. To follow it: lull workflow show ${id}`),
      );
      printWarnings(started.warnings, file);
      noteIfNoEngine(session);
    },
  );
}

export function registerWorkflow(program: LullCommand): void {
  const workflow = program
    .command('workflow')
    .description('start, follow and signal workflows')
    .examples('lull workflow start weekly-report.yaml', 'lull workflow signal 3 approved');
  const byId = workflow.verbsOn('<id>', '3');
  registerStart(workflow);

  const list = workflow
    .command('list')
    .description('list workflows, newest first')
    .addOption(new Option('--state <state>', 'only those in this state').choices(workflowState.options))
    .option('--search <text>', 'only those with this in their name, or with this id')
    .limitOptions()
    .examples('lull workflow list --state running');
  list.handle<ListFlags>(async ({ session, options, printResult }) => {
    const { state, search } = options;
    const found = await readPages(options, (paging) =>
      session.call('workflows.list', { states: state && [state], search, ...paging }),
    );
    const none =
      (state ?? search) ? 'No workflow matches.' : 'No workflows yet. To start one: lull workflow start FILE';
    printResult(found, () => (found.length > 0 ? workflowTable(found) : none));
  });

  byId('show', 'show a workflow and its steps').handle(async ({ session, args, printResult }) => {
    const found = await session.call('workflows.get', { id: parseWorkflowId(args[0]) });
    printResult(found, () => describe(found));
  });

  const events = byId('events', "list a workflow's history");
  events.option('--run <n>', 'the history of an earlier run', wholeNumber(1)).limitOptions();
  events.handle<ListOptions & { run?: number }>(async ({ session, args, options, printResult }) => {
    const found = await readPages(options, (paging) =>
      session.call('workflows.events', { id: parseWorkflowId(args[0]), run: options.run, ...paging }),
    );
    printResult(found, () =>
      table(found, [
        { title: 'WHEN', cell: ({ at }) => formatTime(at) },
        { title: 'EVENT', cell: ({ type }) => type },
        { title: 'SUBJECT', cell: ({ subject }) => subject ?? '', shrinks: true },
        {
          title: 'DATA',
          cell: ({ data }) => (Object.keys(data).length > 0 ? JSON.stringify(data) : ''),
          shrinks: true,
        },
      ]),
    );
  });

  const signal = byId('signal', 'send a signal; it is kept until a step waits for it', '3 approved')
    .argument('<name>')
    .option('--data <text>', 'the result of the step that waits for it');
  signal.handle<{ data?: string }>(async ({ session, args: [id, name = ''], options, printResult }) => {
    const signalled = await session.call('workflows.signal', { id: parseWorkflowId(id), name, ...options });
    printResult(signalled, () => summarise('Signalled', signalled));
    noteIfNoEngine(session);
  });

  for (const [verb, description, done] of [
    ['pause', 'start no further step; a running one finishes', 'Paused'],
    ['resume', 'continue a paused workflow', 'Resumed'],
    ['cancel', 'end a workflow and its running steps', 'Cancelled'],
    ['retry', 'continue from the step that failed', 'Retried'],
  ] as const) {
    byId(verb, description).handle(async ({ session, args, printResult }) => {
      const changed = await session.call(`workflows.${verb}`, { id: parseWorkflowId(args[0]) });
      const tooLate = verb === 'cancel' && changed.state !== 'cancelled';
      const detail = verb === 'resume' || verb === 'retry' ? changed.detail : '';
      printResult(changed, () =>
        tooLate
          ? `Workflow ${changed.id} had already ended (${changed.state}).`
          : summarise(done, { ...changed, detail }),
      );
      if (changed.state === 'running') noteIfNoEngine(session);
    });
  }

  const purge = workflow
    .command('purge')
    .description('remove timers whose workflow has no history')
    .examples('lull workflow purge');
  purge.handle(async ({ session, printResult }) => {
    const result = await session.call('workflows.purgeOrphans', {});
    printResult(result, () => `Removed ${plural(result.removed, 'orphaned timer')}.`);
  });
}
