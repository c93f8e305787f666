import { Command, Option, type ErrorOptions } from 'commander';
import { resolveHome } from '../../client/home.ts';
import { wholeNumber } from '../input/arguments.ts';
import { explainJobGiven, explainUnknownCommand, explainUnknownFlag } from '../input/peer-habits.ts';
import { explainExtraWords, explainMisplacedFlag } from '../input/usage-hints.ts';
import { print } from '../output/printing.ts';
import { Session } from '../session/session.ts';

/** The argument of a command's action. */
export interface ActionContext<Options> {
  session: Session;
  /** The command's operands. */
  args: string[];
  options: Options;
  json: boolean;
  /** Prints the command's result: the value with --json, and otherwise the text, if there is any. */
  printResult: (value: unknown, text: () => string) => void;
}

/** Commander's command, with what Lull's commands have in common. */
export class LullCommand extends Command {
  override createCommand(name?: string): LullCommand {
    return new LullCommand(name);
  }

  /** Commander guesses by spelling, which would offer a queue's --remote for a job's --memory. */
  override error(message: string, options?: ErrorOptions): never {
    const [unknown, kind, word = ''] = /^error: unknown (option|command) '(.*)'/.exec(message) ?? [];
    const hint = this.#explain(options?.code === 'commander.excessArguments' ? 'words' : kind, word);
    return super.error(hint ? `${unknown ?? message}\n${hint}` : message, options);
  }

  #explain(mistake: string | undefined, word: string): string | undefined {
    if (mistake === 'words') return explainJobGiven(this) ?? explainExtraWords(this);
    if (mistake === 'option') return explainMisplacedFlag(this, word) ?? explainUnknownFlag(this, word);
    return mistake === 'command' && !this.parent ? explainUnknownCommand(word) : undefined;
  }

  examples(...examples: string[]): this {
    return this.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
  }

  /** Adds the flags of `ListOptions`. */
  limitOptions(): this {
    const limit = new Option('--limit <n>', 'show at most this many').argParser(wholeNumber(1)).default(100);
    return this.addOption(limit).addOption(new Option('--all', 'show all of them').conflicts('limit'));
  }

  /** Returns a function that adds a subcommand with this operand, and with an example such as `lull batch show Photos`. */
  verbsOn(
    operand: string,
    usualExample: string,
  ): (verb: string, help: string, example?: string) => LullCommand {
    return (verb, help, example = usualExample) =>
      this.command(verb)
        .description(help)
        .argument(operand)
        .examples(`lull ${this.name()} ${verb} ${example}`);
  }

  /** Sets the action. Its session is closed when it ends. */
  handle<Options = object>(action: (cli: ActionContext<Options>) => Promise<void> | void): void {
    this.action(async () => {
      const { home, json = false } = this.optsWithGlobals<{ home?: string; json?: boolean }>();
      const session = new Session(resolveHome(home));
      const printResult: ActionContext<Options>['printResult'] = (value, text) => {
        const printed = json ? JSON.stringify(value, null, 2) : text();
        if (printed) print(printed);
      };
      try {
        await action({ session, args: this.args, options: this.opts() as Options, json, printResult });
      } finally {
        session.close();
      }
    });
  }
}
