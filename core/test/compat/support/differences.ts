/** Fields that hold a sentence. A one-word code in one of them, such as a miss's reason, is still compared. */
const PROSE = new Set(
  `afterSleep body description detail hint lastError message needs note problem reason runs summary text timing title
   waitingFor warning warnings error`.split(/\s+/),
);

/** Fields that depend on the machine or its load. Only their presence is compared. */
const MEASURED = new Set(
  'bytes catalogBytes elapsedMs lateMs leftMs load maxLateMs perMinute pid tookMs version'.split(' '),
);

const TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;
const SENTENCE = /^[A-Z]|\s/;
/** Lull words the names of its own jobs. */
const OWN_JOB_NAME = /^(A pass over|Send a notice|Workflow ")/;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function holdsJson(value: unknown): value is string {
  try {
    return typeof value === 'string' && isObject(JSON.parse(value));
  } catch {
    return false;
  }
}

function isSame(field: string, recorded: unknown, actual: unknown, toleranceMs: number): boolean {
  if (typeof recorded !== 'string' || typeof actual !== 'string') return recorded === actual;
  if (TIME.test(recorded) && TIME.test(actual))
    return Math.abs(Date.parse(recorded) - Date.parse(actual)) <= toleranceMs;
  const isProse = PROSE.has(field) ? SENTENCE.test(recorded) : OWN_JOB_NAME.test(recorded);
  return isProse ? actual !== '' : recorded === actual;
}

/** An operand that becomes optional, or repeatable, takes every command line that it took. */
const isWiderOperand = (path: string, field: string, is: unknown): boolean =>
  path.includes(' > operands > ') && is === (field === 'repeats');

/** Lists what `actual` has lost or changed of a recording. New fields and reworded sentences are no difference. */
export function differences(recorded: unknown, actual: unknown, toleranceMs = 0): string[] {
  function compare(path: string, field: string, was: unknown, is: unknown): string[] {
    if (MEASURED.has(field) && is !== undefined && (was === null || is === null || typeof was === typeof is))
      return [];
    if (isObject(was) && isObject(is))
      return Object.keys(was).flatMap((key) => compare(`${path} > ${key}`, key, was[key], is[key]));
    if (Array.isArray(was) && Array.isArray(is) && was.length === is.length)
      return was.flatMap((item, index) => compare(`${path}[${index}]`, field, item, is[index]));
    // The order of keys means no more in a field that holds JSON than it does outside.
    if (holdsJson(was) && holdsJson(is)) return compare(path, field, JSON.parse(was), JSON.parse(is));
    if (isSame(field, was, is, toleranceMs) || (typeof was === 'boolean' && isWiderOperand(path, field, is)))
      return [];
    return [`${path.slice(3)}: was ${JSON.stringify(was)}, is ${JSON.stringify(is) ?? 'missing'}`];
  }
  return compare('', '', recorded, actual);
}

/** The names of an object's fields, for a value whose content depends on the machine. */
export function fieldsOf(value: object): Record<string, true> {
  return Object.fromEntries(Object.keys(value).map((key) => [key, true]));
}
