import { LullError } from '@lull/core/internal/contract';

export interface NeedDraft {
  type: 'ac' | 'online' | 'host' | 'path' | 'check';
  value: string;
}

export function needDraftOf(need: string): NeedDraft {
  if (need === 'ac' || need === 'online') return { type: need, value: '' };
  const at = need.indexOf(':');
  const prefix = need.slice(0, at);
  return { type: prefix === 'path' || prefix === 'check' ? prefix : 'host', value: need.slice(at + 1) };
}

/** In words that follow "Waits for". */
export function describeNeed(need: string): string {
  const { type, value } = needDraftOf(need);
  const words = {
    ac: 'mains power',
    online: 'the network',
    host: value,
    path: value,
    check: `the check "${value}"`,
  };
  return words[type];
}

export function readNeed({ type, value }: NeedDraft): string {
  const text = value.trim();
  switch (type) {
    case 'ac':
    case 'online':
      return type;
    case 'host': {
      const port = Number(/^\S+:(\d{1,5})$/.exec(text)?.[1]);
      if (port >= 1 && port <= 65_535) return `online:${text}`;
      throw new LullError('invalid', 'Give a host and a port, such as nas.local:445.');
    }
    case 'path':
      if (text === '') throw new LullError('invalid', 'Give the file or folder to wait for.');
      return `path:${text}`;
    case 'check':
      if (text === '') throw new LullError('invalid', 'Give the command that must succeed.');
      return `check:${text}`;
  }
}
