// Text that arrives without keys or a paste: from dictation, a phone's keyboard or an input method.
import type { EditorState, TransactionSpec } from '@codemirror/state';
import { EditorView } from '@codemirror/view';

const TYPED = { scrollIntoView: true, userEvent: 'input.type' };

/**
 * Inserts text without the browser's help, where that would go wrong. Over a selection, Chromium would keep the replaced
 * text's colour in a style attribute, which the content security policy refuses and reports. For several lines, see
 * `keepOtherLines`.
 */
function insertDirectly({ inputType, data }: InputEvent, view: EditorView): boolean {
  // The editor's own selection can lag behind the page's.
  const selection = document.getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
  if (inputType !== 'insertText' || data === null || !range) return false;
  const insert = view.state.toText(data);
  // A line break by itself is a phone's Enter, which CodeMirror turns into the key.
  if (range.collapsed && (insert.lines === 1 || insert.length === 1)) return false;
  const from = view.posAtDOM(range.startContainer, range.startOffset);
  const to = view.posAtDOM(range.endContainer, range.endOffset);
  view.dispatch({ changes: { from, to, insert }, selection: { anchor: from + insert.length }, ...TYPED });
  return true;
}

/** How much of one end of `read` is `known`, which may have lost line breaks there. Null if it differs otherwise. */
function lengthAsRead(known: string, read: string, end: 'first' | 'last'): number | null {
  const at = (text: string, index: number): string | undefined =>
    text.at(end === 'first' ? index : -1 - index);
  let length = 0;
  for (let index = 0; index < known.length; index++) {
    if (at(known, index) === at(read, length)) length++;
    else if (at(known, index) !== '\n') return null;
  }
  return length;
}

/**
 * When the browser inserts several lines, CodeMirror 6.44 reads the whole text back from the page, and drops the line
 * break after each stretch that is too far off screen to be drawn. An input method's insertion cannot be cancelled, so
 * this confines the change that was read to the lines of the selection. Null if it needs no repair.
 */
export function keepOtherLines(
  { doc, selection: { main } }: EditorState,
  change: { from: number; to: number; insert: string },
): TransactionSpec | null {
  const [{ from }, { to }] = [doc.lineAt(main.from), doc.lineAt(main.to)];
  if (!change.insert.includes('\n') || (change.from >= from && change.to <= to)) return null;
  const read = doc.sliceString(0, change.from) + change.insert + doc.sliceString(change.to);
  const before = lengthAsRead(doc.sliceString(0, from), read, 'first');
  const after = lengthAsRead(doc.sliceString(to), read.slice(before ?? 0), 'last');
  if (before === null || after === null) return null;
  const insert = read.slice(before, read.length - after);
  const anchor = from + Math.max(0, insert.length - (to - main.to));
  return { changes: { from, to, insert }, selection: { anchor }, ...TYPED };
}

export const TEXT_INPUT = [
  EditorView.domEventHandlers({ beforeinput: insertDirectly }),
  EditorView.inputHandler.of((view, from, to, insert) => {
    const repaired = keepOtherLines(view.state, { from, to, insert });
    if (repaired) view.dispatch(repaired);
    return repaired !== null;
  }),
];
