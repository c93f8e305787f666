import { expect, test } from 'vitest';
import { withoutCommands } from './hints.ts';

test.for([
  ['Pick another name, or change it with: lull schedule edit a.b', 'Pick another name.'],
  ['Did you mean "idle"? To create it: lull queue set idel', 'Did you mean "idle"?'],
  ['To list them: lull schedule list', null],
  [
    'It was not saved. To restore one: lull restore FILE\nOr afresh: lull restore --empty',
    'It was not saved.',
  ],
  ['Correct or remove it, then run: lull notices test', 'Correct or remove it.'],
  ['Run this instead: lull service install', null],
  ['Job 2 failed: a signal ended it. For details, run lull show 2.', 'Job 2 failed: a signal ended it.'],
  ['Mount it for writing, or pick another data folder with --home.', 'Mount it for writing.'],
  ['There is no queue named "hevy". To create it: lull queue set hevy', 'There is no queue named "hevy".'],
  ['Wait for a lull, or choose another: idle', 'Wait for a lull, or choose another: idle'],
] as const)('the console shows no command of the hint %j', ([hint, shown]) => {
  expect(withoutCommands(hint)).toBe(shown);
});
