// Text that arrives without keys or a paste: from dictation, a phone's keyboard or an input method.
import type { EditorState, Text, TransactionSpec } from '@codemirror/state';
import { EditorView } from '@codemirror/view';

const TYPED = { scrollIntoView: true, userEvent: 'input.type' };

function typed({ from, to, insert }: { from: number; to: number; insert: Text }): TransactionSpec {
  return { changes: { from, to, insert }, selection: { anchor: from + insert.length }, ...TYPED };
}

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
  view.dispatch(typed({ from, to, insert }));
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

interface Composition {
  /** Its latest version, and what that replaces in `doc`. */
  insert: Text;
  from: number;
  to: number;
  doc: Text;
  hasSpannedLines: boolean;
}

/** Null once a composition is not where it was expected, as when it reopens a word. */
const compositions = new WeakMap<EditorView, Composition | null>();

/** Chromium loses track of a composition that spans lines, and would replace other text with its next version. */
function followComposition({ inputType, data }: InputEvent, view: EditorView): void {
  const last = compositions.get(view);
  const { doc, selection } = view.state;
  const { from, to } = !last
    ? selection.main
    : last.doc === doc
      ? last
      : { from: last.from, to: last.from + last.insert.length };
  const isLost = last === null || (last && last.doc !== doc && !doc.slice(from, to).eq(last.insert));
  const insert = view.state.toText(data ?? '');
  const hasSpannedLines = insert.lines > 1 || last?.hasSpannedLines === true;
  const isFollowed = inputType === 'insertCompositionText' && !isLost;
  compositions.set(view, isFollowed ? { insert, from, to, doc, hasSpannedLines } : null);
}

export const TEXT_INPUT = [
  EditorView.domEventObservers({
    compositionstart: (_, view) => void compositions.delete(view),
    beforeinput: followComposition,
  }),
  EditorView.domEventHandlers({ beforeinput: insertDirectly }),
  EditorView.inputHandler.of((view, from, to, insert) => {
    const composed = compositions.get(view);
    const repaired =
      composed?.hasSpannedLines && composed.doc === view.state.doc
        ? typed(composed)
        : keepOtherLines(view.state, { from, to, insert });
    if (repaired) view.dispatch(repaired);
    return repaired !== null;
  }),
];
