import { commandPayload, formatCommand, type CommandPayload } from '../../contract/index.ts';
import { defineTask } from '../../queue/task.ts';
import { fileSubject } from './file-subject.ts';
import { commandCarry } from './carry-file.ts';

export const commandTask = defineTask({
  kind: 'command',
  payload: commandPayload,
  carry: commandCarry,
  name: ({ command }) =>
    formatCommand(command)
      .trim()
      .replace(/\s*\n\s*/g, ' ⏎ '),
  // Many commands are not safe to repeat.
  attempts: 1,
  subject: fileSubject((payload: CommandPayload) => payload.file?.path),
});
