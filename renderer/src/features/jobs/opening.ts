/** Such as `at 22:00`, if the engine's words say that what waits is waiting for this queue's hours. */
export function findOpening(waitingFor: string | null, queue: string): string | undefined {
  const lead = `the hours of "${queue}" to open `;
  return waitingFor?.startsWith(lead) ? waitingFor.slice(lead.length) : undefined;
}
