import { useMemo } from 'react';
import { currentAddress, PAGES_FIELD, setFields, useAddress } from '../data/address.ts';
import type { HistoryMode } from '../data/address.ts';

/** One part of a screen's address. Define it outside the component. */
export interface AddressField<Value> {
  name: string;
  /** The text is undefined if the address lacks the field. Anyone can edit an address, so this must not throw. */
  parse: (text: string | undefined) => Value;
  /** Undefined leaves the field out. */
  format: (value: Value) => string | undefined;
  /** It chooses or orders a list's rows, so a change returns to the first page. */
  filters?: boolean;
  /** The user's last choice is used again when the screen is next opened with no target. */
  remembered?: boolean;
}

/** The fields that belong to the inspected job, and go when the inspector closes. */
export const INSPECTOR_FIELDS = ['job', 'tab', 'run', 'line', 'find'];

const memory = new Map<string, Record<string, string | undefined>>();

export function rememberedFields(screen: string): Record<string, string | undefined> {
  return memory.get(screen) ?? {};
}

export function textField(name: string): AddressField<string> {
  return { name, filters: true, parse: (text) => text ?? '', format: (value) => value || undefined };
}

/** The name of a queue, a schedule or the like. */
export function nameField(name: string): AddressField<string | undefined> {
  return { name, filters: true, parse: (text) => text || undefined, format: (value) => value };
}

export function choiceField<const Choice extends string>(
  name: string,
  choices: readonly Choice[],
  fallback: NoInfer<Choice>,
): AddressField<Choice> {
  return {
    name,
    filters: true,
    parse: (text) => choices.find((choice) => choice === text) ?? fallback,
    format: (value) => (value === fallback ? undefined : value),
  };
}

export function flagField(name: string): AddressField<boolean> {
  return { name, filters: true, parse: (text) => text === 'yes', format: (on) => (on ? 'yes' : undefined) };
}

/** A whole number from 1, such as an id. */
export function numberField(name: string): AddressField<number | undefined> {
  return {
    name,
    parse: (text = '') => (/^[1-9]\d{0,14}$/.test(text) ? Number(text) : undefined),
    format: (value) => value?.toString(),
  };
}

export function readField<Value>({ name, parse }: AddressField<Value>): Value {
  return parse(currentAddress().fields[name]);
}

export function writeField<Value>(field: AddressField<Value>, value: Value, mode?: HistoryMode): void {
  const change = { [field.name]: field.format(value) };
  const { screen } = currentAddress();
  if (field.remembered) memory.set(screen, { ...rememberedFields(screen), ...change });
  const restartsPages = field.filters && !INSPECTOR_FIELDS.includes(field.name);
  setFields({ ...change, ...(restartsPages && { [PAGES_FIELD]: undefined }) }, mode);
}

/** Like `useState`, for a value that a reload, Back and a copied address keep. */
export function useAddressField<Value>(field: AddressField<Value>): [Value, (value: Value) => void] {
  const text = useAddress(({ fields }) => fields[field.name]);
  const value = useMemo(() => field.parse(text), [field, text]);
  const set = useMemo(() => (next: Value) => writeField(field, next), [field]);
  return [value, set];
}
