import { Argument, Option } from 'commander';
import { SECOND } from '../../contract/index.ts';
import { complete } from '../completion/complete.ts';
import { SHELLS } from '../completion/shells.ts';
import { splitTypedLine } from '../completion/typed-line.ts';
import { print } from '../output/printing.ts';
import type { Installation } from './installation.ts';
import type { LullCommand } from './lull-command.ts';

/** The user's prompt is frozen meanwhile, so an engine that does not answer must not be waited for. */
const GIVE_UP_MS = 5 * SECOND;

export function registerCompletion(program: LullCommand, installation: Installation): void {
  const completion = program
    .command('completion')
    .summary('print the script that completes commands, options and names in a shell')
    .description('Print the script that completes commands, options and names in bash, zsh or fish.')
    .addArgument(new Argument('<shell>').choices(Object.keys(SHELLS)))
    .addOption(new Option('--line <text>').hideHelp())
    .addOption(new Option('--word <text>').hideHelp())
    .examples(
      'lull completion fish | source    # in ~/.config/fish/config.fish',
      'eval "$(lull completion bash)"   # in ~/.bashrc',
      'eval "$(lull completion zsh)"    # in ~/.zshrc, after compinit',
    );
  completion.handle<{ line?: string; word?: string }>(async ({ args: [name], options, printResult }) => {
    const { script, format } = SHELLS[name as keyof typeof SHELLS];
    if (options.line === undefined) {
      const text = script(installation.command);
      return printResult({ script: text }, () => text);
    }
    setTimeout(() => process.exit(), GIVE_UP_MS).unref();
    const line = splitTypedLine(options.line);
    const found = await complete(program, line);
    if (typeof found === 'string') return print(found);
    print(['words', ...found.map((candidate) => format(candidate, line, options.word ?? ''))].join('\n'));
  });
}
