import { LullError, type ConfigChange, type ConfigItem, type LineMessage } from '../../contract/index.ts';
import type { LocatedYaml } from '../../readers/located-yaml.ts';
import type { ScheduleContext } from '../schedules/context.ts';
import { differingKeys, SECTIONS, type Entry } from './entries.ts';
import type { LiveEdit } from './live-edit.ts';

type Kind = ConfigChange['type'];

const titleOf = (type: Kind, name: string): string =>
  `${type.charAt(0).toUpperCase()}${type.slice(1)} "${name}"`;

/** One application of a file, and what it has to report. A change that is refused is a problem of `yaml`, at its line. */
export class Applying {
  /** Each at the line of the entry that it is about. */
  readonly warnings: LineMessage[] = [];
  /** What the file may change only with `adopt`. */
  readonly conflicts: ConfigItem[] = [];
  readonly context: ScheduleContext;
  readonly yaml: LocatedYaml;
  /** The file's path. */
  readonly source: string;
  readonly adopt: boolean;
  /** Set if the text is no file's, but an edit of the export. */
  readonly edit: LiveEdit | undefined;
  readonly #waitingJobs = new Map<string, number>();

  constructor(context: ScheduleContext, yaml: LocatedYaml, source: string, adopt: boolean, edit?: LiveEdit) {
    this.context = context;
    this.yaml = yaml;
    this.source = source;
    this.adopt = adopt;
    this.edit = edit;
  }

  warn(type: Kind, name: string, warnings: string[]): void {
    for (const warning of warnings) this.#warnAt({ type, name }, `${titleOf(type, name)}: ${warning}`);
  }

  #warnAt({ type, name }: ConfigItem, message: string): void {
    this.warnings.push({ line: this.yaml.lineOf([SECTIONS[type], name]), message });
  }

  /** The owner that an entry is to have, given the one that it has. Null is made by hand. */
  ownerFor(item: ConfigItem, owner: string | null = null): string | null {
    if (!this.edit) return this.source;
    this.#warnOfOwner(item, owner);
    return owner;
  }

  /** Whether something that the text does not declare is to be removed. */
  removes(item: ConfigItem, owner: string | null): boolean {
    if (!this.edit) return owner === this.source;
    const isDeleted = this.edit.isDeleted(item);
    if (isDeleted) this.#warnOfOwner(item, owner);
    return isDeleted;
  }

  #warnOfOwner({ type, name }: ConfigItem, owner: string | null): void {
    if (owner !== null)
      this.warn(type, name, [`It is declared by ${owner}. This change lasts until that is applied again.`]);
  }

  /** The waiting jobs that took its change, or that its removal left. */
  setWaitingJobs(type: Kind, name: string, count: number): void {
    this.#waitingJobs.set(titleOf(type, name), count);
  }

  waitingJobsOf(type: Kind, name: string): number {
    return this.#waitingJobs.get(titleOf(type, name)) ?? 0;
  }

  /**
   * For something that exists and is not this file's. Returns true if the file takes it over, and false if it is to be
   * left alone because it already matches. Throws if it differs.
   */
  takeOver({ type, name }: ConfigItem, owner: string | null, stored: Entry, wanted: Entry): boolean {
    if (this.adopt) {
      const effect = type === 'batch' ? 'this file declares it' : 'deleting it from this file removes it';
      this.#warnAt({ type, name }, `${titleOf(type, name)} is adopted: from now on, ${effect}.`);
      return true;
    }
    const keys = differingKeys(stored, wanted).map(({ key }) => key);
    if (keys.length === 0) return false;
    this.conflicts.push({ type, name });
    const maker = owner === null ? 'was made by hand' : `is declared by ${owner}`;
    throw new LullError(
      'conflict',
      `${titleOf(type, name)} ${maker}, and differs in: ${keys.join(', ')}.`,
      'Rename it here, or let this file take it over: lull apply --adopt',
    );
  }
}
