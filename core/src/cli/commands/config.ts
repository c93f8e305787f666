import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { LullError, plural, type ConfigChange, type ConfigResult } from '../../contract/index.ts';
import { readText } from '../../readers/text-file.ts';
import { defineAction, noteIfNoEngine } from '../session/action.ts';
import { withExamples } from '../input/arguments.ts';
import { truncate, printNote, printable } from '../output/printing.ts';

const SIGNS = { add: '+', update: '~', remove: '-' };

function describeChange({ type, name, action, keys }: ConfigChange): string[] {
  const show = (value: string | null): string => truncate(value ?? '(default)', 200);
  const lines = keys.map(
    ({ key, from, to }) => `    ${key}: ${action === 'add' ? show(to) : `${show(from)} → ${show(to)}`}`,
  );
  const gone = type === 'schedule' ? ', with its ledger' : '';
  return action === 'remove' ? [`- ${type} ${name}${gone}`] : [`${SIGNS[action]} ${type} ${name}`, ...lines];
}

function describe({ applied, changes }: ConfigResult): string {
  if (changes.length === 0) return 'Nothing differs from the file.';
  const count = plural(changes.length, 'change');
  return [...changes.flatMap(describeChange), '', applied ? `Made ${count}.` : `This would make ${count}.`]
    .map(printable)
    .join('\n');
}

export function registerConfig(program: Command): void {
  const apply = program
    .command('apply')
    .summary('make queues and schedules match a config file')
    .description(
      'Add, update and remove queues and schedules to match a YAML or JSON file, all or nothing. It removes only queues and schedules that the same file created.',
    )
    .argument('<file>', 'the config, or - for standard input')
    .option('--dry-run', 'show the difference, and change nothing')
    .option(
      '--adopt',
      'take over queues and schedules of the same name that were created by hand or by another file',
    );
  withExamples(apply, 'lull apply lull.yaml --dry-run', 'lull apply lull.yaml');
  defineAction<{ dryRun?: boolean; adopt?: boolean }>(
    apply,
    async ({ session, args: [file = ''], options, printResult }) => {
      const text = await (file === '-'
        ? readText('Standard input', () => process.stdin)
        : readText(`The config ${file}`, () => createReadStream(file)));
      const result = await session.call('config.apply', {
        file: resolve(file),
        text,
        path: process.env.PATH,
        ...options,
      });
      if (result.problems.length > 0) {
        const lines = result.problems.map(({ line, message }) => `${file}, line ${line}: ${message}`);
        throw new LullError('invalid', [...lines, 'Nothing was changed.'].join('\n'));
      }
      printResult(result, () => describe(result));
      result.warnings.forEach(printNote);
      if (result.applied && result.changes.length > 0) noteIfNoEngine(session);
    },
  );

  const exporting = program.command('export').description('print the queues and schedules as a config file');
  defineAction(withExamples(exporting, 'lull export > lull.yaml'), async ({ session, printResult }) => {
    const { text, config, warnings } = await session.call('config.export', {});
    printResult(config, () => text.replace(/\n$/, ''));
    warnings.forEach(printNote);
  });

  const schema = program
    .command('schema')
    .description("print a file's JSON Schema, for an editor")
    .addArgument(new Argument('<kind>').choices(['config', 'workflow']));
  withExamples(schema, 'lull schema config > config.schema.json');
  defineAction(schema, async ({ args: [kind], printResult }) => {
    const { jsonSchemaOf } = await import('../../features/config/json-schemas.ts');
    const found = jsonSchemaOf(kind === 'config' ? kind : 'workflow');
    printResult(found, () => JSON.stringify(found, null, 2));
  });
}
