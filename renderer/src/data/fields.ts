import { describeError, formatCount, LullError, parseDuration } from '@lull/core/internal/contract';

/** Error messages by field name. */
export type FieldErrors<Draft> = Partial<Record<keyof Draft, string>>;

type TextField<Draft> = { [Name in keyof Draft]: Draft[Name] extends string ? Name : never }[keyof Draft];

/** Parses the text fields of a form and collects their errors. */
export class FieldReader<Draft> {
  readonly errors: FieldErrors<Draft> = {};
  readonly #draft: Draft;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  get ok(): boolean {
    return Object.keys(this.errors).length === 0;
  }

  /** Undefined when the field is blank or `parse` throws. */
  optional<Value>(field: TextField<Draft>, parse: (text: string) => Value): Value | undefined {
    const text = this.#draft[field] as string;
    if (text.trim() === '') return undefined;
    try {
      return parse(text);
    } catch (error) {
      this.refuse(field, describeError(error));
      return undefined;
    }
  }

  required(field: TextField<Draft>, message: string): string {
    const text = (this.#draft[field] as string).trim();
    if (text === '') this.refuse(field, message);
    return text;
  }

  refuse(field: keyof Draft, message: string): void {
    this.errors[field] ??= message;
  }
}

export function trimmed(text: string): string {
  return text.trim();
}

export function wholeNumber(text: string, max = Number.MAX_SAFE_INTEGER): number {
  const value = Number(text);
  if (/^\d+$/.test(text.trim()) && value >= 1 && value <= max) return value;
  const range = max === Number.MAX_SAFE_INTEGER ? 'of 1 or more' : `from 1 to ${formatCount(max)}`;
  throw new LullError('invalid', `"${text.trim()}" is not a whole number ${range}.`);
}

export function positiveDuration(text: string): number {
  const ms = parseDuration(text);
  if (ms === 0)
    throw new LullError('invalid', 'It must be longer than zero.', 'Leave it empty for the default.');
  return ms;
}

/** The values that differ from those the form opened with. Saving the rest would undo a change made elsewhere since. */
export function onlyEdited<Values extends object>(opened: Values, edited: Values): Partial<Values> {
  const differs = ([key, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(opened[key as keyof Values]);
  return Object.fromEntries(Object.entries(edited).filter(differs)) as Partial<Values>;
}
