import { NEED_SYNTAXES } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { checkNeed, describeOnLapse, needDraftsOf, NEW_NEED, readNeeds } from './need-draft.ts';
import type { NeedDraft } from './need-draft.ts';
import { draftOf, readSpec } from './spec-draft.ts';
import { editSpec } from './spec-edit.ts';

const NEEDS = [
  'ac',
  'battery:40',
  'battery:40%',
  'online',
  'online:nas.local:445',
  'online:[::1]:22',
  'unmetered',
  'path:/mnt/a:b',
  'free:1.5GB:C:\\a:b',
  'no-process:Google Chrome',
  'check:test -e a:b',
];
const need = (usage: string, rest: Partial<NeedDraft> = {}): NeedDraft => ({ ...NEW_NEED, usage, ...rest });

test('every kind of need is unchanged by a round trip through the form, before the run and during it', () => {
  const spec = { needs: NEEDS, while: NEEDS.toReversed() };
  const drafts = needDraftsOf(spec);
  expect(new Set(drafts.map(({ usage }) => usage)).size).toBe(NEED_SYNTAXES.length);
  expect(readNeeds(drafts, true)).toEqual(spec);
});

test.each(['', 'nas.local', 'nas.local:0', 'nas.local:65536', ':445'])(
  'the host "%s" is refused',
  (argument) =>
    expect(checkNeed(need('online:HOST:PORT', { argument })).argument).toContain('Give a host and a port'),
);

test('the size and the folder of free space each have their own error', () => {
  const free = (size: string, argument: string): NeedDraft => need('free:SIZE:PATH', { size, argument });
  expect(checkNeed(free('10', '/mnt'))).toEqual({
    size: expect.stringMatching(/"10" is not a size.*such as/) as string,
  });
  expect(checkNeed(free('1G:', '/mnt')).size).toContain('not a size');
  expect(checkNeed(free('10G', ' '))).toEqual({
    argument: expect.stringContaining('Give a folder') as string,
  });
  expect(readNeeds([free(' .5 GB ', '/mnt')], true).needs).toEqual(['free:0.5 GB:/mnt']);
});

test('marking a need moves it, and unmarking the last one clears the option', () => {
  const stored = { command: 'true', needs: ['ac'], while: ['online'] };
  const edit = (during: boolean): unknown => {
    const draft = draftOf(stored);
    const needs = draft.needs.map((each) => ({ ...each, during }));
    return editSpec(stored, readSpec({ ...draft, needs }).spec);
  };
  expect(edit(true)).toEqual({ command: 'true', while: ['ac', 'online'] });
  expect(edit(false)).toEqual({ command: 'true', needs: ['ac', 'online'] });
});

test('a workflow, whose form offers no such mark, only waits for a need that was marked', () => {
  const draft = {
    ...draftOf({ command: 'true', while: ['ac'] }),
    kind: 'workflow',
    workflow: 'steps: []',
  } as const;
  const { spec } = readSpec(draft);
  expect([spec.needs, spec.while]).toEqual([['ac'], undefined]);
});

test('too many needs during the run are reported at the needs', () => {
  const draft = draftOf({ command: 'true', while: Array.from({ length: 21 }, () => 'ac') });
  expect(Object.keys(readSpec(draft).errors)).toEqual(['needs']);
});

test.each([
  ['path:PATH', 'command', false, 'starts over'],
  ['online', 'http', true, 'the job fails'],
  ['ac', 'command', true, 'is paused'],
  ['ac', 'http', false, 'left to finish'],
] as const)('a lapse of %s in a %s is described by what it does', (usage, action, failsOnCrash, words) =>
  expect(describeOnLapse(need(usage), action, failsOnCrash)).toContain(words),
);
