import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

let moves = 0;

/** Sends real input, which resets the display's idle time. */
export async function moveMouse(): Promise<void> {
  moves += 1;
  await promisify(execFile)('xdotool', ['mousemove', String(1 + (moves % 2)), '1']);
}

/**
 * Keeps moving the mouse while `work` runs. The display's idle time is not reset between tests, so a test that
 * depends on it begins with this.
 */
export async function whilePresent<Result>(work: () => Promise<Result>): Promise<Result> {
  let moved = moveMouse();
  await moved;
  const timer = setInterval(() => void (moved = moveMouse()), 250);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await moved;
  }
}
