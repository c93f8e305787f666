import { PLACEHOLDER } from '../../contract/index.ts';
import { mountThatCanHang } from '../../platform/user-files/user-files.ts';
import { folderPath, warnOfVariable } from '../../readers/paths.ts';
import { namesTheResult } from '../../tasks/command/placeholders.ts';
import { findResultPath } from '../../tasks/staging/result-path.ts';
import type { MachineCheck, SpecCheck } from './check.ts';
import { needsOf } from './needs-of.ts';

/** A script may read the variable itself, and `{out}` may be meant as text, so neither can be refused. */
export const unwrittenResult: SpecCheck = ({ command, out }, { name, set }) => {
  const slip = out !== undefined && warnOfVariable(out);
  const warnings = slip ? [`The result "${out}" ${slip}`] : [];
  if (command === undefined) return warnings;
  if (out !== undefined && !namesTheResult(command))
    warnings.push(
      `${name('out')} is set, but the command never mentions {out} or LULL_OUT. It fails unless it writes its result there.`,
    );
  if (out === undefined && [command].flat().some((text) => /(?<![${])\{out\}/.test(text)))
    warnings.push(
      `{out} stays as it is, since the job has no result. To give it one, ${set('out', 'FILE')}.`,
    );
  return warnings;
};

/** Folders are made, so without its drive a result would go into the bare mount point. A batch adds this need itself. */
export const unguardedResult: MachineCheck = (spec, { set }) => {
  const path = PLACEHOLDER.test(spec.out ?? '') ? undefined : findResultPath(spec);
  const mount = path === undefined || spec.before !== undefined ? null : mountThatCanHang(path);
  const guards = [
    folderPath(spec.cwd),
    ...needsOf(spec).flatMap((need) => (need.type === 'path' ? need.path : [])),
  ];
  if (mount === null || guards.some((each) => mountThatCanHang(each) === mount)) return [];
  return [
    `The result is on the drive or share at ${mount}. For the job to wait while that is away, ${set('needs', `path:${mount}`)}.`,
  ];
};
