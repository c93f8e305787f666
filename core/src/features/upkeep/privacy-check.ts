import { messageOf, plural } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { BRIEFLY, readFolder } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { failed, passed, type CheckResult } from './check-result.ts';
import { pathsInUse } from './mount-check.ts';

/** A guarded folder can be seen from outside. Only reading it is refused, or makes the system ask. */
async function tryToRead(path: string): Promise<string> {
  try {
    for await (const _entry of readFolder(path, BRIEFLY)) break;
    return '';
  } catch (error) {
    return messageOf(error);
  }
}

/** Reads each folder that work depends on. Null if there is none, or the system has no privacy settings for files. */
export async function checkPrivacy(context: QueueContext): Promise<CheckResult | null> {
  const { explainDenial } = platform;
  const paths = explainDenial ? [...new Set(pathsInUse(context))] : [];
  if (!explainDenial || paths.length === 0) return null;
  const remedies = await Promise.all(paths.map(async (path) => explainDenial(await tryToRead(path), path)));
  const refused = paths.filter((_, index) => remedies[index] !== null);
  if (refused.length === 0)
    return passed(`No privacy setting refuses the ${plural(paths.length, 'path')} in use.`);
  const hints = [...new Set(remedies)].flatMap((remedy) => (remedy ? `${remedy}.` : []));
  return failed(`Lull may not read ${refused.join(', ')}.`, hints.join('\n'));
}
