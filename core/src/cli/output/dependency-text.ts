import {
  AFTER_OPTIONS,
  describeStanding,
  formatCount,
  plural,
  type Dependency,
  type JobDetail,
} from '../../contract/index.ts';

const SHOWN = 10;

function listSome(texts: string[], total = texts.length): string {
  const more = total > SHOWN ? [`and ${formatCount(total - SHOWN)} more`] : [];
  return [...texts.slice(0, SHOWN), ...more].join('; ');
}

function describe(dependency: Dependency): string {
  const { target } = dependency;
  const what = 'id' in target ? `job ${target.id}` : `batch "${target.name}"`;
  return `${what} (${describeStanding(dependency)})`;
}

/** For `lull show`: what a job waits for, and what waits for it. */
export function dependencyFields({
  dependencies,
  dependents,
  dependentCount,
}: JobDetail): [string, string][] {
  const list = (until: Dependency['until']): string =>
    listSome(dependencies.filter((each) => each.until === until).map(describe));
  const followers = dependents.map(({ id, state }) => `job ${id} (${state})`);
  return [
    [AFTER_OPTIONS.after.label, list('success')],
    [AFTER_OPTIONS.afterEnd.label, list('end')],
    ['Followed by', listSome(followers, dependentCount)],
  ];
}

export const describeAlsoCancelled = (count: number): string =>
  `Also cancelled ${plural(count, 'job')} that waited for that work. A retry brings them back.`;
