// The entry of the chunk that holds CodeMirror. Only a dynamic import may reach this folder.
import { autocompletion, closeCompletion, currentCompletions } from '@codemirror/autocomplete';
import {
  history,
  historyKeymap,
  indentLess,
  indentMore,
  insertNewlineKeepIndent,
  standardKeymap,
  toggleComment,
} from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { bracketMatching } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import type { Diagnostic } from '@codemirror/lint';
import { Annotation, Compartment } from '@codemirror/state';
import type { Extension, Text } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from '@codemirror/view';
import type { KeyBinding } from '@codemirror/view';
import type { LineMessage } from '@lull/core/internal/contract';
import type { EditorProps, TextControl } from '../base/editor-props.ts';
import { completeFile } from './file-completion.ts';
import { ALIGN_DASH, insertYamlLine } from './new-line.ts';
import { completeShell } from './shell-completion.ts';
import { highlightShellIn, SHELL } from './shell-in-yaml.ts';
import { TEXT_INPUT } from './text-input.ts';
import { LOOKS, PLACEHOLDER_MARKS } from './looks.ts';

const FOR_SHELL = [
  SHELL,
  EditorView.lineWrapping,
  keymap.of([{ key: 'Enter', run: insertNewlineKeepIndent, shift: insertNewlineKeepIndent }]),
];
const FOR_FILES = [
  yaml(),
  lineNumbers(),
  ALIGN_DASH,
  keymap.of([{ key: 'Enter', run: insertYamlLine, shift: insertYamlLine }]),
];

/** Tab is not bound, so that it leaves the field. */
const KEYS: KeyBinding[] = [
  ...standardKeymap,
  ...historyKeymap,
  { key: 'Mod-]', run: indentMore },
  { key: 'Mod-[', run: indentLess },
  { key: 'Mod-/', run: toggleComment },
];

/** Esc closes an open list of completions and nothing else. With none, it goes on to the dialog. */
function closeListFirst(view: EditorView, event: KeyboardEvent): void {
  if (event.key !== 'Escape' || currentCompletions(view.state).length === 0) return;
  event.stopPropagation();
  closeCompletion(view);
}

/** Marks a change that came from the `value` prop, and so is not reported back. */
const fromProps = Annotation.define<true>();

/** The content security policy allows CodeMirror's style element by this nonce, which is new with each page. */
const nonce = document.querySelector<HTMLMetaElement>('meta[property=csp-nonce]')?.nonce ?? '';

function toDiagnostics(doc: Text, messages: LineMessage[], severity: Diagnostic['severity']): Diagnostic[] {
  return messages.map(({ line, message }) => {
    const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    return { from: from + Math.max(0, text.search(/\S/)), to, severity, message };
  });
}

/** A controlled CodeMirror: `update` makes it show the given props. */
export class Editor implements TextControl {
  readonly #view: EditorView;
  readonly #settings = new Compartment();
  #props: EditorProps;
  #shown = { settings: '', messages: '' };

  constructor(parent: HTMLElement, props: EditorProps) {
    this.#props = props;
    this.#view = new EditorView({
      parent,
      doc: props.value,
      extensions: [
        EditorView.cspNonce.of(nonce),
        props.language.name === 'shell' ? FOR_SHELL : [FOR_FILES, highlightShellIn(props.language.name)],
        this.#settings.of([]),
        LOOKS,
        history(),
        bracketMatching(),
        highlightSpecialChars(),
        keymap.of(KEYS),
        TEXT_INPUT,
        autocompletion({
          icons: false,
          // The list turns its pages with the arrow keys. One that scrolled would be a stop for Tab.
          maxRenderedOptions: 10,
          // A key that was just taken is followed by its values.
          activateOnCompletion: ({ apply }) => typeof apply === 'string' && apply.endsWith(': '),
          override: [
            (context) => {
              const { language } = this.#props;
              return language.name === 'shell'
                ? completeShell(context, language.words)
                : completeFile(context, language);
            },
          ],
        }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromProps)))
            this.#props.onChange(state.doc.toString());
        }),
      ],
    });
    this.#view.dom.addEventListener('keydown', (event) => closeListFirst(this.#view, event), true);
    this.update(props);
  }

  update(props: EditorProps): void {
    this.#props = props;
    const view = this.#view;
    const text = view.state.toText(props.value);
    const isReplaced = !text.eq(view.state.doc);
    if (isReplaced)
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: text },
        annotations: fromProps.of(true),
      });

    const { attributes, language, problems, warnings } = props;
    const hasPlaceholders = language.name === 'shell' && '{}' in language.words;
    const shown = {
      settings: JSON.stringify([attributes, props.placeholder, hasPlaceholders]),
      messages: JSON.stringify([problems, warnings]),
    };
    if (shown.settings !== this.#shown.settings) {
      const settings: Extension = [
        EditorView.contentAttributes.of({ ...attributes, tabindex: '0' }),
        props.placeholder ? placeholder(props.placeholder) : [],
        hasPlaceholders ? PLACEHOLDER_MARKS : [],
      ];
      view.dispatch({ effects: this.#settings.reconfigure(settings) });
    }
    // Between two checks the marks move with the text, which their line numbers would not.
    if (isReplaced || shown.messages !== this.#shown.messages) {
      const marks = [...toDiagnostics(text, problems, 'error'), ...toDiagnostics(text, warnings, 'warning')];
      view.dispatch(setDiagnostics(view.state, marks));
    }
    this.#shown = shown;
  }

  focus(): void {
    this.#view.focus();
  }

  setSelectionRange(start: number, end: number): void {
    const { length } = this.#view.state.doc;
    const selection = { anchor: Math.min(start, length), head: Math.min(end, length) };
    this.#view.dispatch({ selection, scrollIntoView: this.#view.hasFocus });
  }

  destroy(): void {
    this.#view.destroy();
  }
}
