import type { Command } from 'commander';
import { resolveHome } from '../../client/home.ts';
import { printNote, print } from '../output/printing.ts';
import { Session } from './session.ts';

export const START_AN_ENGINE = 'Open the app, or start one with: lull serve';

export function noteIfNoEngine(session: Session): void {
  if (!session.hasEngine) printNote(`No engine is running, so nothing runs yet. ${START_AN_ENGINE}`);
}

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

export function defineAction<Options = object>(
  command: Command,
  action: (cli: ActionContext<Options>) => Promise<void> | void,
): void {
  command.action(async () => {
    const { home, json = false } = command.optsWithGlobals<{ home?: string; json?: boolean }>();
    const session = new Session(resolveHome(home));
    const printResult: ActionContext<Options>['printResult'] = (value, text) => {
      const printed = json ? JSON.stringify(value, null, 2) : text();
      if (printed) print(printed);
    };
    try {
      await action({ session, args: command.args, options: command.opts() as Options, json, printResult });
    } finally {
      session.close();
    }
  });
}
