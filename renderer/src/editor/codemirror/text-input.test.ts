import { EditorState } from '@codemirror/state';
import { expect, test } from 'vitest';
import { keepOtherLines } from './text-input.ts';

const CARET = '‸';

/** The text and caret after the repair of a change that turned `marked` into `read`. */
function repair(marked: string, read: string): string | null {
  const doc = marked.replace(CARET, '');
  const state = EditorState.create({ doc, selection: { anchor: marked.indexOf(CARET) } });
  const repaired = keepOtherLines(state, { from: 0, to: doc.length, insert: read });
  if (!repaired) return null;
  const { newDoc, newSelection } = state.update(repaired);
  return newDoc.sliceString(0, newSelection.main.head) + CARET + newDoc.sliceString(newSelection.main.head);
}

test.for([
  ['a\nb\n‸', 'ab\nx\ny\n', 'a\nb\nx\ny\n‸'],
  ['a\n\nb\nc‸d\ne', 'a\nb\ncx\nyd\ne', 'a\n\nb\ncx\ny‸d\ne'],
  ['a\nb‸\nc\nd', 'abx\ny\ncd', 'a\nbx\ny‸\nc\nd'],
  ['a\nb\nhel‸', 'ab\nHello\nx', 'a\nb\nHello\nx‸'],
])('%j, read back as %j, keeps its other lines', ([marked = '', read = '', repaired]) => {
  expect(repair(marked, read)).toBe(repaired);
});

test('a change that is meant for other lines is left as it is', () => {
  expect(repair('teh\nb\n‸', 'the\nb\n')).toBeNull();
  expect(repair('a\n‸b', 'ab')).toBeNull();
});
