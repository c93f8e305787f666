import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Decoration, EditorView, MatchDecorator, ViewPlugin } from '@codemirror/view';
import type { ViewUpdate } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { PLACEHOLDER } from '@lull/core/internal/contract';

/** A colour of theme.css, so that the editor follows the console's theme. */
const colour = (name: string): string => `var(--color-${name})`;

export const HIGHLIGHTS = HighlightStyle.define([
  { tag: [tags.propertyName, tags.standard(tags.variableName)], color: colour('ansi-blue') },
  { tag: [tags.keyword, tags.labelName, tags.typeName], color: colour('ansi-magenta') },
  { tag: tags.string, color: colour('ansi-green') },
  { tag: [tags.definition(tags.variableName), tags.quote], color: colour('ansi-cyan') },
  { tag: [tags.comment, tags.meta, tags.punctuation], color: colour('muted') },
]);

const wavy = (name: string): Record<string, string> => ({
  backgroundImage: 'none',
  paddingBottom: '0',
  textDecoration: `underline wavy ${colour(name)} 1px`,
  textDecorationSkipInk: 'none',
  textUnderlineOffset: '3px',
});

const THEME = EditorView.theme({
  '&': { flex: '1', minWidth: '0', maxHeight: 'inherit' },
  '&.cm-focused, .cm-content': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'inherit', lineHeight: 'inherit', overflow: 'auto', borderRadius: '5px' },
  '.cm-content': { padding: '4px 0', caretColor: colour('ink') },
  '.cm-line': { padding: '0 8px' },
  '.cm-placeholder': { color: colour('muted') },
  '.cm-lineWrapping .cm-placeholder': { fontFamily: 'var(--font-sans)', fontSize: 'var(--text-body)' },
  '.cm-specialChar': { color: colour('danger') },
  '.cm-batchPlaceholder': { backgroundColor: colour('hover'), borderRadius: '3px' },
  '.cm-gutters': { backgroundColor: colour('sunken'), color: colour('muted'), borderColor: colour('line') },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '39px', padding: '0 8px' },
  '&.cm-focused .cm-matchingBracket': { backgroundColor: colour('selected') },
  '&.cm-focused .cm-nonmatchingBracket': { backgroundColor: 'transparent' },
  '.cm-lintRange-error': wavy('danger'),
  '.cm-lintRange-warning': wavy('warning-mark'),
  '.cm-lintPoint-error:after': { borderBottomColor: colour('danger') },
  '.cm-tooltip': {
    backgroundColor: colour('raised'),
    border: `1px solid ${colour('edge')}`,
    borderRadius: '6px',
    boxShadow: '0 8px 20px -6px #0004',
    fontFamily: 'var(--font-sans)',
    maxWidth: 'min(34rem, 88vw)',
    overflow: 'hidden',
  },
  '.cm-diagnostic': { padding: '4px 8px' },
  '.cm-diagnostic-error': { borderLeft: `3px solid ${colour('danger')}` },
  '.cm-diagnostic-warning': { borderLeft: `3px solid ${colour('warning-mark')}` },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': {
    fontFamily: 'inherit',
    maxHeight: 'none',
    maxWidth: 'inherit',
    padding: '3px',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': {
    padding: '3px 6px',
    lineHeight: '18px',
    borderRadius: '4px',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
    backgroundColor: colour('selected'),
    color: colour('ink'),
    whiteSpace: 'normal',
  },
  '.cm-completionLabel': { fontFamily: 'var(--font-mono)' },
  '.cm-completionMatchedText': { textDecoration: 'none', fontWeight: '700' },
  '.cm-completionDetail': { color: colour('muted'), fontStyle: 'normal', marginLeft: '10px' },
});

export const LOOKS = [THEME, syntaxHighlighting(HIGHLIGHTS)];

const mark = Decoration.mark({ class: 'cm-batchPlaceholder' });
const placeholders = new MatchDecorator({
  regexp: new RegExp(PLACEHOLDER, 'g'),
  // A doubled placeholder is plain text.
  decoration: ([, doubled]) => (doubled === undefined ? mark : null),
});

/** Shades a batch's placeholders, which the shell's own grammar knows nothing of. */
export const PLACEHOLDER_MARKS = ViewPlugin.define(
  (view) => ({
    marks: placeholders.createDeco(view),
    update(update: ViewUpdate): void {
      this.marks = placeholders.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);
