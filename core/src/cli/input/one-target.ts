import { LullError } from '../../contract/index.ts';

/** For a command that acts on the jobs that its operands name, or else on what one of these flags selects. */
export function requireOneTarget(ids: string[], flags: Record<string, unknown>): void {
  const given = Object.keys(flags).filter((flag) => flags[flag] !== undefined);
  if (ids.length > 0) given.unshift('a job');
  if (given.length === 1) return;
  const hint = `Give one of these: job ids, ${Object.keys(flags).join(', ')}.`;
  const cause = given.length > 0 ? `${given.join(' and ')} cannot be given together.` : 'No job is named.';
  throw new LullError('invalid', cause.replace(/^a/, 'A'), hint);
}
