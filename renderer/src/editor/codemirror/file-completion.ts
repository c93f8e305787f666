import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { HOOK_FIELDS } from '@lull/core/internal/contract';
import type { Language } from '../base/editor-props.ts';
import { shellWordsOf } from '../base/shell-words.ts';
import type { ShellOwner, ShellUse } from '../base/shell-words.ts';
import { schemasAt } from './schema-lookup.ts';
import { completeShell } from './shell-completion.ts';
import { findYamlPosition, namesUnder } from './yaml-position.ts';
import type { Path, YamlPosition } from './yaml-position.ts';

type File = Exclude<Language, { name: 'shell' }>;

/** How the word that is being completed is written. */
interface Writing {
  /** The quote that was typed, or that JSON needs. */
  quote: string;
  hasColon: boolean;
}

/** What the shell line at a path is for, if there is one. */
export function shellPurposeAt(file: File['name'], path: Path): ShellUse | undefined {
  const key = path.findLast((each) => each !== 0);
  const purpose = key === 'run' ? 'command' : HOOK_FIELDS.find((field) => field === key);
  return purpose && schemasAt(file, path).length > 0 ? purpose : undefined;
}

function ownerAt({ name }: File, text: string, path: Path): ShellOwner {
  if (name === 'workflow') return { of: 'workflow' };
  if (path[0] !== 'batches') return { of: 'schedule' };
  const keys = namesUnder(text, path.slice(0, 2));
  return { items: { noun: keys.includes('from') ? 'line' : 'file', hasColumns: keys.includes('colsep') } };
}

function valuesAt(file: File, text: string, path: Path): unknown[] {
  const schemas = schemasAt(file.name, path);
  const declared = (section: string): string[] => (file.name === 'config' ? namesUnder(text, [section]) : []);
  // A variable or a header can have any name, and has no description.
  const isOption = schemas.some(({ description }) => description !== undefined);
  if (isOption && path.at(-1) === 'queue') return [...file.queues, ...declared('queues')];
  if (isOption && path.at(-1) === 'batch') return declared('batches');
  return schemas.flatMap((schema) => [
    ...(schema.enum ?? []),
    ...(schema.examples ?? []),
    ...(schema.const === undefined ? [] : [schema.const]),
    ...(schema.type === 'boolean' ? [true, false] : []),
  ]);
}

function valueOptions(values: unknown[], { quote }: Writing): Completion[] {
  return [...new Set(values)].map((value) => {
    const label = String(value);
    const around = typeof value === 'string' ? quote || (/^[\w.][\w .-]*$/.test(label) ? '' : '"') : '';
    return { label, apply: `${around}${label}${around}` };
  });
}

function keyOptions(
  file: File,
  { path, siblings }: YamlPosition,
  { quote, hasColon }: Writing,
): Completion[] {
  const keys = schemasAt(file.name, path).flatMap(({ properties }) => Object.keys(properties ?? {}));
  return [...new Set(keys)]
    .filter((key) => !siblings.includes(key) && key !== '$schema')
    .map((key) => ({
      label: key,
      detail: schemasAt(file.name, [...path, key]).find(({ description }) => description)?.description,
      apply: `${quote}${key}${quote}${hasColon ? '' : ': '}`,
    }));
}

/** The keys or values that the schema allows at the caret, or in a shell line its variables and placeholders. */
export function completeFile(context: CompletionContext, file: File): CompletionResult | null {
  const { state, pos, explicit } = context;
  const text = state.doc.toString();
  const word = context.matchBefore(/["']?[\w@.][\w@.-]*|["']/) ?? { from: pos, text: '' };
  const [, typedQuote = '', typed = ''] = /^(["']?)(.*)/.exec(word.text) ?? [];
  const rest = /^[\w@.-]*/.exec(text.slice(pos, pos + 100))?.[0] ?? '';
  const to = pos + rest.length + Number(text[pos + rest.length] === typedQuote);
  const position = findYamlPosition(text, word.from, to);
  if (!position) return null;

  const { takes, path } = position;
  const purpose = shellPurposeAt(file.name, path);
  if (purpose) return completeShell(context, shellWordsOf(purpose, ownerAt(file, text, path)));

  const writing = {
    quote: typedQuote || (/^\s*\{/.test(text) ? '"' : ''),
    hasColon: /^\s*:/.test(text.slice(to, to + 20)),
  };
  const options = [
    ...(takes.key ? keyOptions(file, position, writing) : []),
    ...(takes.value ? valueOptions(valuesAt(file, text, path), writing) : []),
  ];
  // Enter takes the first match, so nothing is listed unasked where Enter would be meant to end the line.
  const isDue =
    typed === ''
      ? !takes.key && text.endsWith(': ', pos)
      : takes.key || !options.some(({ label }) => label === typed);
  const matches = rank(options, typed);
  return matches.length > 0 && (explicit || isDue)
    ? { from: word.from, to, options: matches, filter: false }
    : null;
}

/** The options that start with the typed letters, and then those that hold them. The typed quote would defeat CodeMirror's filter. */
function rank(options: Completion[], typed: string): Completion[] {
  const placeIn = ({ label }: Completion): number => label.toLowerCase().indexOf(typed.toLowerCase());
  const order = (option: Completion): number => (option.label === typed ? 0 : placeIn(option) === 0 ? 1 : 2);
  return options.filter((option) => placeIn(option) >= 0).sort((a, b) => order(a) - order(b));
}
