import type { NeedKind, ShellCheck } from './kind.ts';

/** Parsing never sets the variables. A job's row gets them from its payload. */
export const check: NeedKind<{ type: 'check' } & ShellCheck> = {
  syntaxes: [
    {
      usage: 'check:SHELL-LINE',
      label: 'A check to pass',
      argument: {
        pattern: /.*\S.*/,
        label: 'Check',
        control: 'shell-line',
        placeholder: 'A command that succeeds',
        error: 'Give the command that must succeed.',
      },
      parse: (line, { cwd, searchPath }) => ({ type: 'check', line, cwd, path: searchPath }),
    },
  ],
  toText: ({ line }) => `check:${line}`,
  describe: ({ line }) => `the check "${line}" to pass`,
  describeLapse: ({ line }) => `The check "${line}" failed`,
  isCostly: () => true,
  onLapse: 'pause',
  probe: (need, probes) => probes.runCheck(need),
};
