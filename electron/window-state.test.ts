import { expect, test } from 'vitest';
import { planWindowState } from './window-state.ts';

const LAPTOP = { x: 0, y: 30, width: 1440, height: 870 };
const LEFT = { x: -2560, y: 0, width: 2560, height: 1440 };
const saved = (x: number, y: number, width: number, height: number, maximized = false): string =>
  JSON.stringify({ bounds: { x, y, width, height }, maximized });

test('a position on any display is kept, with whether it was maximised', () => {
  expect(planWindowState(saved(-2000, 100, 1800, 1200, true), LAPTOP, [LAPTOP, LEFT])).toEqual({
    bounds: { x: -2000, y: 100, width: 1800, height: 1200 },
    maximized: true,
  });
});

test('a position on a disconnected display is dropped, and the size cut to fit', () => {
  expect(planWindowState(saved(-2000, 100, 1800, 1200), LAPTOP, [LAPTOP]).bounds).toEqual({
    width: 1440,
    height: 870,
  });
});

test('a window that barely shows is brought into view, at no less than the minimum size', () => {
  expect(planWindowState(saved(1439, -50, 200, 100), LAPTOP, [LAPTOP]).bounds).toEqual({
    x: 540,
    y: 30,
    width: 900,
    height: 560,
  });
});

test.each([
  '',
  '{"bounds":{"x":1',
  'null',
  '[]',
  '{"bounds":{"x":"1"}}',
  saved(0, 0, -5, 600),
  saved(0.5, 0, 1e300, 600),
])('the damaged file %j gives the default size', (text) => {
  expect(planWindowState(text, LAPTOP, [LAPTOP])).toEqual({
    bounds: { width: 1280, height: 800 },
    maximized: false,
  });
});
