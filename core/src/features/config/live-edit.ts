import type { ConfigItem } from '../../contract/index.ts';
import { isDeepStrictEqual } from 'node:util';
import { LocatedYaml } from '../../readers/located-yaml.ts';
import type { Snapshot } from './difference.ts';
import { differingKeys, SECTIONS, type Entry } from './entries.ts';

type Kind = ConfigItem['type'];

const mapOf = (value: unknown): Entry =>
  typeof value === 'object' && value !== null ? (value as Entry) : {};
const sectionOf = ({ root }: LocatedYaml, type: Kind): Entry => mapOf(mapOf(root)[SECTIONS[type]]);

/**
 * An edit of the export, which is applied with no file. Only the entries that were edited count, so a change made
 * elsewhere to another one stays. Everything keeps its owner, and what is added counts as made by hand.
 */
export class LiveEdit {
  readonly #opened: LocatedYaml;
  readonly #edited: LocatedYaml;

  constructor(opened: string, edited: LocatedYaml) {
    this.#opened = new LocatedYaml(opened);
    this.#edited = edited;
  }

  isEdited({ type, name }: ConfigItem): boolean {
    return !isDeepStrictEqual(sectionOf(this.#opened, type)[name], sectionOf(this.#edited, type)[name]);
  }

  isDeleted({ type, name }: ConfigItem): boolean {
    return (
      Object.hasOwn(sectionOf(this.#opened, type), name) &&
      !Object.hasOwn(sectionOf(this.#edited, type), name)
    );
  }

  /** An export says of everything whether it is paused, so deleting that key resumes. */
  wasPaused({ type, name }: ConfigItem): boolean {
    return mapOf(sectionOf(this.#opened, type)[name]).paused === 'true';
  }

  /** A warning if applying this entry would undo a change that was made since the export. */
  warnOfChangeElsewhere({ type, name }: ConfigItem, now: Snapshot): string[] {
    const stored = now[type].get(name);
    if (!Object.hasOwn(sectionOf(this.#opened, type), name))
      return stored && Object.keys(stored).length > 0
        ? ['It was set up elsewhere after you opened this. Applying replaces that.']
        : [];
    if (!stored)
      return ['It was removed or renamed elsewhere after you opened this. Applying adds it again.'];
    const opened = JSON.parse(this.#opened.json([SECTIONS[type], name])) as Entry;
    const keys = differingKeys(opened, JSON.parse(JSON.stringify(stored)) as Entry).map(({ key }) => key);
    return keys.length === 0
      ? []
      : [
          `It was changed elsewhere after you opened this, in: ${keys.join(', ')}. Applying replaces that change.`,
        ];
  }
}
