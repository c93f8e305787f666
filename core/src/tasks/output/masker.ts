/** Masking values as short as `1` or `on` would clutter the output and hide nothing. */
const MIN_SECRET_LENGTH = 4;
export const MASK = '[hidden]';

/** Hides secrets in a stream of bytes, also when one is split between chunks. */
export class Masker {
  // Latin-1 maps bytes to characters one to one, so output that is not text passes through unchanged.
  readonly #secrets: string[];
  #held = '';

  constructor(secrets: string[]) {
    this.#secrets = secrets
      .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
      .map((secret) => Buffer.from(secret).toString('latin1'));
  }

  /** Returns the bytes that are safe to show. Trailing bytes that could be the start of a secret are held back. */
  push(chunk: Buffer): Buffer {
    if (this.#secrets.length === 0) return chunk;
    const text = this.#held + chunk.toString('latin1');
    return this.#emit(text, Math.min(...this.#secrets.map((secret) => startOfPartial(text, secret))));
  }

  flush(): Buffer {
    return this.#emit(this.#held, this.#held.length);
  }

  #emit(text: string, safeUntil: number): Buffer {
    let shown = '';
    let from = 0;
    for (const [start, end] of findSpans(text, this.#secrets)) {
      if (end > safeUntil) {
        safeUntil = Math.min(safeUntil, start);
        break;
      }
      shown += text.slice(from, start) + MASK;
      from = end;
    }
    // A secret such as "aaaa" overlaps itself without end, and holding all of that would fill the memory.
    if (text.length - safeUntil > 1_000_000) {
      shown += text.slice(from, safeUntil) + MASK;
      from = safeUntil = text.length - Math.max(...this.#secrets.map((secret) => secret.length));
    }
    this.#held = text.slice(safeUntil);
    return Buffer.from(shown + text.slice(from, safeUntil), 'latin1');
  }
}

function startOfPartial(text: string, secret: string): number {
  let start = Math.max(0, text.length - secret.length + 1);
  while (start < text.length && !secret.startsWith(text.slice(start))) start += 1;
  return start;
}

/** The positions of the secrets, in order, with overlapping ones joined. */
function findSpans(text: string, secrets: string[]): [start: number, end: number][] {
  const found: [number, number][] = [];
  for (const secret of secrets) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1))
      found.push([at, at + secret.length]);
  }
  const spans: [number, number][] = [];
  for (const span of found.sort((a, b) => a[0] - b[0])) {
    const last = spans.at(-1);
    if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
    else spans.push(span);
  }
  return spans;
}

export function maskText(text: string, secrets: string[]): string {
  const masker = new Masker(secrets);
  return Buffer.concat([masker.push(Buffer.from(text)), masker.flush()]).toString();
}
