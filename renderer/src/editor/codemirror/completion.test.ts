import { CompletionContext } from '@codemirror/autocomplete';
import type { CompletionResult } from '@codemirror/autocomplete';
import { yaml } from '@codemirror/lang-yaml';
import { ensureSyntaxTree } from '@codemirror/language';
import { EditorState } from '@codemirror/state';
import { expect, test } from 'vitest';
import { shellWordsOf } from '../base/shell-words.ts';
import { completeFile } from './file-completion.ts';
import { ALIGN_DASH, insertYamlLine } from './new-line.ts';
import { schemasAt } from './schema-lookup.ts';
import { completeShell } from './shell-completion.ts';
import { findShellLines } from './shell-in-yaml.ts';

const CARET = '‸';
const stateOf = (marked: string): EditorState =>
  EditorState.create({ doc: marked.replace(CARET, ''), selection: { anchor: marked.indexOf(CARET) } });

function complete(
  name: 'config' | 'workflow' | 'batch',
  marked: string,
  explicit: boolean,
): CompletionResult | null {
  const context = new CompletionContext(stateOf(marked), marked.indexOf(CARET), explicit);
  return name === 'batch'
    ? completeShell(context, shellWordsOf('command', { items: { noun: 'file', hasColumns: false } }))
    : completeFile(context, { name, queues: ['default', 'idle'] });
}

const labelsOf = (result: CompletionResult | null): string[] =>
  result?.options.map(({ label }) => label) ?? [];

test.for<['config' | 'workflow' | 'batch', string, string[]]>([
  ['config', '‸', ['queues', 'schedules', 'batches', 'channels']],
  ['config', 'queues: {}\n‸\nchannels:', ['schedules', 'batches']],
  ['config', 'queues:\n  ‸', []],
  ['config', 'queues:\n  heavy:\n    conc‸', ['concurrency']],
  ['config', 'queues:\n  heavy:\n    conc‸\n    when: idle\nschedules: {}', ['concurrency']],
  ['config', 'queues:\n  heavy:\n    when: idle\n  conc‸', []],
  ['config', 'queues:\n  heavy: { onAc: true, conc‸ }', ['concurrency']],
  ['config', 'queues:\n  heavy: { onAc: true, conc‸', ['concurrency']],
  ['config', 'queues:\n  heavy: { when: ‸ }', ['always', 'idle', 'manual']],
  ['config', 'queues:\n  heavy:\n    onAc: ‸', ['true', 'false']],
  ['config', '{\n  "queues": { "heavy": { "conc‸" } }\n}', ['concurrency']],
  ['config', '{\n  "queues": { "heavy": { "when": "m‸', ['manual']],
  ['config', 'queues:\n  heavy:\nschedules:\n  a:\n    queue: ‸', ['default', 'idle', 'heavy']],
  ['config', 'schedules:\n  a:\n    batch: ‸\nbatches:\n  scans: {}', ['scans']],
  ['config', 'schedules:\n  a:\n    env:\n      queue: ‸', []],
  ['config', 'schedules:\n  a:\n    http:\n      meth‸', ['method']],
  ['config', 'schedules:\n  a:\n    # cro‸', []],
  ['config', 'schedules:\n  a:\n    run: echo $LULL_S‸', ['$LULL_SCHEDULED_FOR']],
  ['config', 'batches:\n  a:\n    run: cp {} {st‸', ['{stem}']],
  ['config', 'batches:\n  a:\n    from: x\n    run: "echo $LULL_LINE_S‸"', ['$LULL_LINE_STEM']],
  ['workflow', 'steps:\n  - sle‸', ['sleep']],
  ['workflow', 'steps:\n- run: a\n  attem‸', ['attempts']],
  ['workflow', 'steps:\n  - parallel:\n      - wait: { ‸ }', ['signal', 'timeout']],
  ['workflow', 'steps:\n  - run: a\ndead‸', ['deadline']],
  ['workflow', 'steps:\n  - run: |\n      a\n      cat $LULL_ST‸', ['$LULL_STEPS']],
  ['workflow', 'steps:\n  - run: |\n      sle‸', []],
  ['batch', 'cp {} {re‸', ['{rel}', '{reldir}']],
  ['batch', 'echo ${LULL_A‸', ['${LULL_ATTEMPT}']],
])('in a %s, %j offers %j', ([name, marked, labels]) => {
  expect(labelsOf(complete(name, marked, true))).toEqual(labels);
});

test.for<['config' | 'workflow' | 'batch', string]>([
  ['batch', 'echo $HOME‸'],
  ['batch', 'grep x$‸'],
  ['batch', 'f() {‸'],
  ['batch', 'cat $LULL_FILE‸'],
  ['config', 'queues:\n  heavy:\n    when: idle‸'],
  ['config', 'queues:\n  heavy:\n    ‸'],
  ['config', 'queues:‸'],
  ['workflow', 'steps:\n  - run: make name‸'],
])('in a %s, Enter after %j starts a line, since nothing is offered unasked', ([name, marked]) => {
  expect(complete(name, marked, false)).toBeNull();
});

test.for<['config' | 'batch', string, string]>([
  ['config', 'que‸', 'queues: '],
  ['config', 'que‸xx: {}', 'queues: {}'],
  ['config', '{ que‸ }', '{ "queues":  }'],
  ['config', '{ "que‸": {} }', '{ "queues": {} }'],
  ['config', 'schedules:\n a:\n  cron: @d‸', 'schedules:\n a:\n  cron: "@daily"'],
  ['batch', 'cp {st‸} x', 'cp {stem} x'],
])('in a %s, taking the first offer for %j gives %j', ([name, marked, text]) => {
  const { from = 0, to, options: [first] = [] } = complete(name, marked, false) ?? {};
  const insert = String(first?.apply ?? first?.label);
  expect(stateOf(marked).update({ changes: { from, to, insert } }).newDoc.toString()).toBe(text);
});

test.for<['config' | 'workflow', (string | 0)[]]>([
  ['config', []],
  ...['queues', 'schedules', 'batches', 'channels'].map((key): ['config', string[]] => [
    'config',
    [key, 'a'],
  ]),
  ['config', ['schedules', 'a', 'http']],
  ['workflow', []],
  ['workflow', ['steps', 0]],
  ['workflow', ['steps', 0, 'wait']],
])('in a %s, every key under %j has a description', ([file, path]) => {
  const keys = schemasAt(file, path).flatMap(({ properties }) => Object.keys(properties ?? {}));
  const isDescribed = (key: string): boolean =>
    schemasAt(file, [...path, key]).some(({ description }) => description);
  expect(keys).not.toEqual([]);
  expect(keys.filter((key) => key !== '$schema' && !isDescribed(key))).toEqual([]);
});

test.for([
  ['steps:‸', '  '],
  ['  - wait:‸', '      '],
  ['  - run: |‸', '      '],
  ['  - sleep: 1s‸', '    '],
  ['-   "run": echo hi‸', '    '],
  ['  - echo hi‸', '  '],
  ['  - "a: b"‸', '  '],
  ['  - https://example.com‸', '  '],
  ['  - { run: a }‸', '  '],
  ['  # to do:‸', '  '],
])('the line after %j starts with %j', ([marked = '', indent]) => {
  let text = '';
  insertYamlLine({ state: stateOf(marked), dispatch: ({ newDoc }) => (text = newDoc.line(2).text) });
  expect(text).toBe(indent);
});

test.for<[string, number]>([
  ['steps:\n  - run: a\n    ', 2],
  ['steps:\n- run: a\n  queue: idle\n\n  # Next\n  ', 0],
  ['steps:\n  - run: a\n    env:\n      A: b\n    ', 2],
  ['steps:\n  - parallel:\n      - run: a\n        ', 6],
  ['steps:\n  - run: a\n  ', 2],
  ['steps:\n  - run:\n    ', 4],
  ['steps:\n  - name: a\n    run:\n    - echo\n    ', 4],
  ['steps:\n  - run: |\n      cat\n      ', 6],
  ['schedules:\n  a:\n    run: b\n    ', 4],
])('a dash typed after %j is at column %i', ([doc, column]) => {
  for (const inputs of [['-', ' ', 'x'], ['- x']]) {
    let state = EditorState.create({ doc, selection: { anchor: doc.length }, extensions: ALIGN_DASH });
    for (const input of inputs)
      ({ state } = state.update(state.replaceSelection(input), { userEvent: 'input.type' }));
    expect(state.doc.toString()).toBe(`${doc.replace(/ *$/, '')}${' '.repeat(column)}- x`);
  }
});

test('the shell lines of a file are its plain and block values of run', () => {
  const doc =
    'steps:\n  - run: echo $A\n    name: echo\n  - run: |\n      ls\n  - run: [ls, "-l"]\n  - run: "a \\" b"';
  const unparsed = EditorState.create({ doc, extensions: yaml() });
  ensureSyntaxTree(unparsed, doc.length, Infinity);
  const found = findShellLines(unparsed.update().state, 'workflow', { from: 0, to: doc.length });
  expect(found.map(({ from, to }) => doc.slice(from, to).trim())).toEqual(['echo $A', 'ls']);
});
