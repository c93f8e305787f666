declare const DATA: unique symbol;

/** Names a kind of event, and the type of its data. The folder that emits it defines it. */
export interface EventType<Data> {
  readonly name: string;
  readonly [DATA]?: Data;
}

/** Listeners run inside the emitter's transaction, so what they write shares its commit, and a throw rolls it back. */
export function defineEvent<Data = void>(name: string): EventType<Data> {
  return { name };
}

/** Emitted after a transaction was rolled back for a reason other than bad input. */
export const commitFailed = defineEvent<{ error: unknown }>('commit failed');

/** Emitted last in each outermost transaction. */
export const committing = defineEvent('committing');
