import { insertNewlineAndIndent, insertNewlineKeepIndent } from '@codemirror/commands';
import type { StateCommand } from '@codemirror/state';

/** A key with nothing after it, or with the mark of a block of text. It captures what comes before the key. */
const OPENS_BLOCK = /^([ -]*)[^\s#][^#]*:(?: +[|>][-+]?)? *$/;

/** Starts a line under the one before, and one level deeper if that opens a block. */
export const insertYamlLine: StateCommand = (target) => {
  const { state, dispatch } = target;
  const { from } = state.selection.main;
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  if (/[[{] *$/.test(before)) return insertNewlineAndIndent(target);
  const outer = OPENS_BLOCK.exec(before)?.[1];
  if (outer === undefined) return insertNewlineKeepIndent(target);
  const change = state.replaceSelection(`\n${' '.repeat(outer.length + 2)}`);
  dispatch(state.update(change, { scrollIntoView: true, userEvent: 'input' }));
  return true;
};
