import { useEffect, useImperativeHandle, useLayoutEffect, useRef, useState } from 'react';
import type { ReactNode, Ref } from 'react';
import { flushSync } from 'react-dom';
import type { Editor } from './codemirror/editor.ts';
import type { EditorProps, TextControl } from './base/editor-props.ts';

let LoadedEditor: typeof Editor | undefined;

async function loadEditor(): Promise<void> {
  try {
    ({ Editor: LoadedEditor } = await import('./codemirror/editor.ts'));
  } catch {
    // The engine that serves it may be restarting. The text area stays, and the next field to open tries again.
  }
}

interface Props extends EditorProps {
  ref: Ref<TextControl>;
  first: boolean;
}

/** A text area, whose text, focus and selection CodeMirror takes over once it has loaded. */
export function CodeInput({ ref, first, ...props }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const area = useRef<HTMLTextAreaElement>(null);
  const editor = useRef<Editor>(null);
  const [isLoaded, setLoaded] = useState(LoadedEditor !== undefined);
  const [isComposing, setComposing] = useState(false);
  const handover = useRef({ hasFocus: first, start: 0, end: 0 });

  useEffect(() => {
    // Replacing the text area would drop what an input method has not yet committed.
    if (isLoaded || isComposing) return undefined;
    let isWanted = true;
    void loadEditor().then(() => {
      if (!isWanted || !LoadedEditor || !area.current) return;
      const { selectionStart: start, selectionEnd: end } = area.current;
      handover.current = { hasFocus: document.activeElement === area.current, start, end };
      flushSync(() => setLoaded(true));
    });
    return () => {
      isWanted = false;
    };
  }, [isLoaded, isComposing]);

  useLayoutEffect(() => {
    if (!LoadedEditor || !host.current) return;
    // React would render a change from outside its own events later, and a submit in between would miss it.
    const current = { ...props, onChange: (text: string) => flushSync(() => props.onChange(text)) };
    if (editor.current) return editor.current.update(current);
    editor.current = new LoadedEditor(host.current, current);
    editor.current.setSelectionRange(handover.current.start, handover.current.end);
    if (handover.current.hasFocus) editor.current.focus();
  });
  useLayoutEffect(
    () => () => {
      editor.current?.destroy();
      editor.current = null;
    },
    [],
  );
  useImperativeHandle(ref, () => ({
    focus: () => (editor.current ?? area.current)?.focus(),
    setSelectionRange: (start, end) => (editor.current ?? area.current)?.setSelectionRange(start, end),
  }));

  if (isLoaded) return <div ref={host} className="contents" />;
  const isShell = props.language.name === 'shell';
  return (
    <textarea
      ref={area}
      {...props.attributes}
      // oxlint-disable-next-line jsx-a11y/no-autofocus -- a dialog must move the focus into itself
      autoFocus={first}
      wrap={isShell ? 'soft' : 'off'}
      spellCheck={false}
      value={props.value}
      placeholder={props.placeholder}
      onChange={(event) => props.onChange(event.target.value)}
      onCompositionStart={() => setComposing(true)}
      onCompositionEnd={() => setComposing(false)}
      className={`field-sizing-content w-full min-w-0 resize-none px-2 py-1 outline-none ${isShell ? '' : 'pl-12'}`}
    />
  );
}
