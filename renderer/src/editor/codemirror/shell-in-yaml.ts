import { StreamLanguage, syntaxTree } from '@codemirror/language';
import { shell } from '@codemirror/legacy-modes/mode/shell';
import type { EditorState, Extension, Range } from '@codemirror/state';
import { Decoration, ViewPlugin } from '@codemirror/view';
import type { DecorationSet, EditorView, ViewUpdate } from '@codemirror/view';
import { highlightTree } from '@lezer/highlight';
import { shellPurposeAt } from './file-completion.ts';
import { HIGHLIGHTS } from './looks.ts';
import { pathTo } from './yaml-position.ts';

type FileName = Parameters<typeof shellPurposeAt>[0];

export const SHELL = StreamLanguage.define(shell);

/** A script is parsed anew at each key press, so a longer one is left plain. */
const MAX_SCRIPT_LENGTH = 20_000;

/** The shell lines in a stretch of a file. One in quotes is left out, since its escapes are YAML's and not the shell's. */
export function findShellLines(
  state: EditorState,
  file: FileName,
  stretch: { from: number; to: number },
): { from: number; to: number }[] {
  const text = state.doc.toString();
  const found: { from: number; to: number }[] = [];
  syntaxTree(state).iterate({
    ...stretch,
    enter({ name, node, from, to }): void {
      const isValue = name === 'BlockLiteralContent' || (name === 'Literal' && node.parent?.name === 'Pair');
      if (isValue && to - from <= MAX_SCRIPT_LENGTH && shellPurposeAt(file, pathTo(node, text)))
        found.push({ from, to });
    },
  });
  return found;
}

function markShell({ state, viewport }: EditorView, file: FileName): DecorationSet {
  const marks: Range<Decoration>[] = [];
  for (const { from, to } of findShellLines(state, file, viewport))
    highlightTree(SHELL.parser.parse(state.sliceDoc(from, to)), HIGHLIGHTS, (start, end, classes) =>
      marks.push(Decoration.mark({ class: classes }).range(from + start, from + end)),
    );
  return Decoration.set(marks);
}

/** Highlights each `run` and hook of a file as a shell line. */
export function highlightShellIn(file: FileName): Extension {
  return ViewPlugin.define(
    (view) => ({
      marks: markShell(view, file),
      update({ viewportChanged, startState, state }: ViewUpdate): void {
        if (viewportChanged || syntaxTree(startState) !== syntaxTree(state))
          this.marks = markShell(view, file);
      },
    }),
    { decorations: ({ marks }) => marks },
  );
}
