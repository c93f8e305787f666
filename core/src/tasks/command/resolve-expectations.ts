import { resolve } from 'node:path';
import { mapExpectations } from '../../contract/index.ts';
import { expandHome } from '../../readers/paths.ts';
import { fillPlaceholders, itemIn, type ItemFields } from './placeholders.ts';

interface Expecting extends ItemFields {
  expect?: string[] | undefined;
  cwd?: string | undefined;
}

/**
 * A payload's expectations with full paths, and with a batch's placeholders filled in. A check keeps its placeholders,
 * so that the shell never parses a file's name.
 */
export function resolveExpectations(payload: Expecting, resultPath: string | undefined): string[] {
  const { expect = [], cwd = '~' } = payload;
  const fill = (text: string): string => fillPlaceholders(text, itemIn(payload, resultPath));
  // The home folder comes first, as a file may be named "~".
  const paths = mapExpectations(expect, 'fresh', (path) => resolve(expandHome(cwd), fill(expandHome(path))));
  // A result is put in place only after these are judged, and is fresh whenever it is.
  const others = paths.filter((text) => resultPath === undefined || text !== `fresh:${resultPath}`);
  return mapExpectations(mapExpectations(others, 'output', fill), 'no-output', fill);
}
