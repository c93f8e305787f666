/** A place in the console. It is the fragment of a URL, which a browser never sends to the server. */
export interface ConsoleAddress {
  /** In lower case, such as `schedules`. */
  screen: string;
  fields: Readonly<Record<string, string>>;
}

/** The field that chooses one item's page on a screen, and so is written in the path. */
const ITEM_FIELDS = new Map([
  ['schedules', 'schedule'],
  ['batches', 'batch'],
  ['workflows', 'workflow'],
]);

/** Such as `#/schedules/backup?job=12`. */
export function formatConsoleAddress({ screen, fields }: ConsoleAddress): string {
  const itemField = ITEM_FIELDS.get(screen) ?? '';
  const { [itemField]: item, ...rest } = fields;
  const path = item === undefined ? screen : `${screen}/${encodeURIComponent(item.toWellFormed())}`;
  const query = new URLSearchParams(rest).toString();
  return `#/${path}${query && `?${query}`}`;
}

/** Never throws, since people cut and edit addresses. An empty one is the Overview. */
export function parseConsoleAddress(fragment: string): ConsoleAddress {
  const [, name = '', item, query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  const screen = name.toLowerCase() || 'overview';
  const fields = new URLSearchParams(query);
  const itemField = ITEM_FIELDS.get(screen);
  // Unlike decodeURIComponent, this keeps a percent sign that starts no escape.
  const decoded = new URLSearchParams(`item=${item?.replaceAll(/[+&]/g, encodeURIComponent)}`).get('item');
  if (itemField && decoded) fields.set(itemField, decoded);
  return { screen, fields: Object.fromEntries(fields) };
}

/** Whether two addresses show the same screen or page, whatever their filters and job. */
export function isSamePage(one: ConsoleAddress, other: ConsoleAddress): boolean {
  const itemField = ITEM_FIELDS.get(one.screen) ?? '';
  return one.screen === other.screen && one.fields[itemField] === other.fields[itemField];
}
