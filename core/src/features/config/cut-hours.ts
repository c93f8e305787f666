import { formatHours, parseHours, tryOr } from '../../contract/index.ts';
import type { LocatedYaml, Path } from '../../readers/located-yaml.ts';

/** In `[Sat,Sun 10:00-18:00]` the comma ends an item, which leaves Saturday with no times and so open all day. */
export function warnOfCutHours(yaml: LocatedYaml, path: Path): string[] {
  const warnings: string[] = [];
  let days: string[] = [];
  for (const item of yaml.bareItems(path)) {
    if (item !== null && !/\d/.test(item)) {
      days.push(item);
      continue;
    }
    const [cut, whole] = [days.join(','), [...days, item].join(',')];
    const meant = cut && /^\D/.test(item ?? '0') && tryOr(() => formatHours(parseHours(whole)), null);
    if (meant)
      warnings.push(
        `A comma ends an item of the list, so the hours are open all day on ${cut}. If that is meant, write "${cut}" in quotes, and otherwise "${meant}".`,
      );
    days = [];
  }
  return warnings;
}
