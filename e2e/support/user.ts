import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

let moves = 0;

/** Real input, which resets the display's idle clock. */
export async function moveMouse(): Promise<void> {
  moves += 1;
  await promisify(execFile)('xdotool', ['mousemove', String(1 + (moves % 2)), '1']);
}

/**
 * Keeps the display in use while `work` goes on. Its idle clock runs on from test to test, so a test that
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
