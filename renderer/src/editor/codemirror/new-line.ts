import { insertNewlineAndIndent, insertNewlineKeepIndent } from '@codemirror/commands';
import { EditorState } from '@codemirror/state';
import type { StateCommand, Text } from '@codemirror/state';

/** A key with nothing after it, or with the mark of a block of text. It captures what comes before the key. */
const OPENS_BLOCK = /^([ -]*)[^\s#][^#]*:(?: +[|>][-+]?)? *$/;

/** An item of a list that starts with a key. It captures what comes before the key. */
const OPENS_ITEM = /^( *(?:- +)+)(?:[\w.-]+|"[^"]*"|'[^']*'):(?: |$)/;

/** Starts a line under the one before: under its key if it starts an item, and one level deeper if it opens a block. */
export const insertYamlLine: StateCommand = (target) => {
  const { state, dispatch } = target;
  const { from } = state.selection.main;
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  if (/[[{] *$/.test(before)) return insertNewlineAndIndent(target);
  const outer = OPENS_BLOCK.exec(before)?.[1];
  const column = outer === undefined ? OPENS_ITEM.exec(before)?.[1]?.length : outer.length + 2;
  if (column === undefined) return insertNewlineKeepIndent(target);
  const change = state.replaceSelection(`\n${' '.repeat(column)}`);
  dispatch(state.update(change, { scrollIntoView: true, userEvent: 'input' }));
  return true;
};

/** Where the dash is of the item whose keys are at `column` above a line. Null if there is none, or a list can be there. */
function dashAbove(doc: Text, lineNumber: number, column: number): number | null {
  let isNearest = true;
  for (let number = lineNumber - 1; number > 0; number--) {
    const { text } = doc.line(number);
    const indent = text.search(/\S/);
    if (indent < 0 || text[indent] === '#') continue;
    if ((isNearest && OPENS_BLOCK.test(text)) || (indent === column && text[indent] === '-')) return null;
    if (indent < column) {
      const lead = OPENS_ITEM.exec(text)?.[1];
      return lead?.length === column ? lead.lastIndexOf('-') : null;
    }
    isNearest = false;
  }
  return null;
}

/** Typing `- ` under the keys of an item starts the next item, so the dash moves out to that item's. */
export const ALIGN_DASH = EditorState.transactionFilter.of((typed) => {
  if (!typed.isUserEvent('input.type')) return typed;
  const { startState, newDoc, newSelection } = typed;
  const { from } = startState.selection.main;
  const old = startState.doc.lineAt(from);
  if (!/^ *-?$/.test(startState.sliceDoc(old.from, from))) return typed;
  const line = newDoc.lineAt(newSelection.main.head);
  const column = /^( +)- /.exec(newDoc.sliceString(line.from, newSelection.main.head))?.[1]?.length;
  if (column === undefined || line.number !== old.number) return typed;
  const dash = dashAbove(newDoc, line.number, column);
  if (dash === null) return typed;
  return [typed, { changes: { from: line.from + dash, to: line.from + column }, sequential: true }];
});
