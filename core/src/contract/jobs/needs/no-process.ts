import { LullError } from '../../base/errors.ts';
import type { NeedKind } from './kind.ts';

const isName = (name: string): boolean => !/[/\\\n]/.test(name);

export const noProcess: NeedKind<{ type: 'no-process'; name: string }> = {
  syntaxes: [
    {
      usage: 'no-process:NAME',
      label: 'A program to be closed',
      argument: {
        pattern: /.*\S.*/,
        label: 'Program',
        control: 'text',
        placeholder: 'steam',
        error: "Give the program's name without its folder, such as steam.",
        isValid: isName,
      },
      parse(name) {
        if (isName(name)) return { type: 'no-process', name: name.trim() };
        const message = `The need "no-process:${name}" does not name a program.`;
        throw new LullError('invalid', message, 'Give its name without its folder, as in no-process:steam.');
      },
    },
  ],
  toText: ({ name }) => `no-process:${name}`,
  describe: ({ name }) => `"${name}" not to be running`,
  describeLapse: ({ name }) => `"${name}" was running`,
  isCostly: () => true,
  onLapse: 'pause',
  probe: async ({ name }, probes) => !(await probes.isProgramRunning(name)),
};
