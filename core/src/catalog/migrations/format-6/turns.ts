/** SQL for a row with a gate. The empty gate is no JSON. */
const field = (name: string): string => `iif(json_valid(gate), json_extract(gate, '$.${name}'), NULL)`;

export const FRONT = field('front');
export const FORCED = `(${field('forced')} IS NOT NULL)`;

export const TURNS = `
  -- Each job that was started by hand or moved to the front has a lane of its own.
  CREATE INDEX lanes_at_front ON lanes (queue, ${FORCED}, ${FRONT}) WHERE ${FRONT} IS NOT NULL;`;
