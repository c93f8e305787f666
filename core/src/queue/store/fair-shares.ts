/**
 * Divides `room` among `demands`. A small demand is met in full, and the large ones get equal shares of the rest. What
 * does not divide evenly goes to the last of them.
 */
export function shareOut(room: number, demands: readonly number[]): number[] {
  let [left, unmet] = [room, demands.length];
  for (const demand of demands.toSorted((a, b) => a - b)) {
    if (demand * unmet > left) break;
    [left, unmet] = [left - demand, unmet - 1];
  }
  if (unmet === 0) return [...demands];

  const share = Math.floor(left / unmet);
  const spare = left % unmet;
  return demands.map((demand) => (demand <= share ? demand : share + Number(--unmet < spare)));
}
