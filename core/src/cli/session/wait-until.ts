import { ProgressLine } from '../output/progress-line.ts';
import { START_AN_ENGINE, type Session } from './session.ts';

/** How far unfinished work has come. */
export interface Unfinished {
  /** Such as `job 12`. */
  subject: string;
  done: number;
  total: number;
  detail: string;
  /** What it waits for, if only a person can end that wait. */
  stuck?: string | undefined;
}

/** Looks again after each change until `look` returns null. It shows progress, and says when the work cannot go on. */
export async function waitUntilOver(session: Session, look: () => Promise<Unfinished | null>): Promise<void> {
  const progress = new ProgressLine();
  let said: string | undefined;
  try {
    for (let work = await look(); work; work = await look()) {
      const { subject, done, total, detail, stuck } = work;
      const note = session.hasEngine
        ? stuck && `${subject.charAt(0).toUpperCase()}${subject.slice(1)} waits for ${stuck}.`
        : `No engine is running, so ${subject} cannot finish yet. ${START_AN_ENGINE}`;
      if (note && note !== said) progress.printNote(note);
      said = note;
      progress.update(done, total, detail);
      await session.changed();
    }
  } finally {
    progress.end();
  }
}
