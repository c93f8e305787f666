import type { LineMessage } from '@lull/core/internal/contract';

/** Words that completion offers, each with its meaning. */
export type Words = Record<string, string>;

export type Language =
  | { name: 'shell'; words: Words }
  /** YAML or JSON. `queues` are the names that a `queue` key can take. */
  | { name: 'workflow' | 'config'; queues: string[] };

export interface EditorProps {
  language: Language;
  value: string;
  onChange: (text: string) => void;
  placeholder: string;
  problems: LineMessage[];
  warnings: LineMessage[];
  /** For the element that is typed in. */
  attributes: Record<string, string>;
}

/** What a text area and CodeMirror can both do. */
export interface TextControl {
  focus: () => void;
  setSelectionRange: (start: number, end: number) => void;
}
