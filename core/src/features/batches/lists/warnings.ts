import { formatCount, PLACEHOLDER, type BatchSpec, type ListSummary } from '../../../contract/index.ts';
import { namesTheLine } from '../../../tasks/command/placeholders.ts';
import { requestNamesTheLine } from '../../../tasks/http/line-request.ts';
import type { ListFacts } from './store.ts';

export function warnAboutListJob({ colsep, job: { command = '', http } }: BatchSpec): string[] {
  const inHeader = http?.headers?.find(([, value]) => PLACEHOLDER.test(value));
  return [
    http
      ? !requestNamesTheLine(http, colsep) &&
        'The request does not name the line, so every job would send the same one. Put {} in its address or body.'
      : !namesTheLine(command, colsep) &&
        'The command does not name the line, so every job would do the same. Put {} where the line belongs, or read LULL_LINE.',
    inHeader && `The header ${inHeader[0]} is sent as it is. Placeholders work in the address and the body.`,
  ].filter((warning) => typeof warning === 'string');
}

export function summariseList({ job: { command, http } }: BatchSpec, facts: ListFacts): ListSummary {
  const { lines, repeats, dashAt, spaceAt, legacyAt } = facts;
  const endsOptions = [command ?? '--'].flat().some((text) => /(^|\s)--(\s|$)/.test(text));
  const warnings = [
    dashAt !== null &&
      !endsOptions &&
      `Line ${formatCount(dashAt)} starts with a dash, so the program may take it for an option. Most programs stop looking for options after a word of two dashes.`,
    spaceAt !== null &&
      http?.url !== '{}' &&
      `Line ${formatCount(spaceAt)} starts or ends with a space, which is kept.`,
    legacyAt !== null &&
      `Line ${formatCount(legacyAt)} is not UTF-8, and was read as Windows-1252. If it names a file, that name may not be found.`,
  ];
  return { lines, repeats, warnings: warnings.filter((warning) => warning !== false) };
}
