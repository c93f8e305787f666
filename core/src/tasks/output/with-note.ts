/** Adds a sentence to an ending's reason, once. */
export function withNote<Noted extends { reason?: string }>(
  ending: Noted,
  note: string | null | undefined,
): Noted {
  if (!note || ending.reason?.includes(note)) return ending;
  return { ...ending, reason: ending.reason ? `${ending.reason.replace(/\.$/, '')}. ${note}` : note };
}
