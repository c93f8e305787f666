import type { Rectangle } from 'electron';

export const MIN_SIZE = { width: 900, height: 560 };
const DEFAULT_SIZE = { width: 1280, height: 800 };

/** With no `x` and `y`, the window is centred. */
export interface WindowState {
  bounds: Pick<Rectangle, 'width' | 'height'> & Partial<Rectangle>;
  maximized: boolean;
}

function parse(saved: string): { bounds: Rectangle; maximized: boolean } | undefined {
  try {
    const { bounds, maximized } = JSON.parse(saved) as { bounds: Rectangle; maximized: unknown };
    const { x, y, width, height } = bounds;
    if (![x, y, width, height].every(Number.isSafeInteger) || width <= 0 || height <= 0) return undefined;
    return { bounds: { x, y, width, height }, maximized: maximized === true };
  } catch {
    return undefined;
  }
}

function overlap(a: Rectangle, b: Rectangle): { width: number; height: number } {
  return {
    width: Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)),
    height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y)),
  };
}

const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(value, max));

/** Where the window opens, given the saved JSON and the work areas of the connected displays. */
export function planWindowState(saved: string, primary: Rectangle, areas: Rectangle[]): WindowState {
  const { bounds, maximized = false } = parse(saved) ?? {};
  const shownOn = (area: Rectangle): number =>
    bounds ? overlap(bounds, area).width * overlap(bounds, area).height : 0;
  const [area] = areas.filter((each) => shownOn(each) > 0).toSorted((a, b) => shownOn(b) - shownOn(a));

  const width = clamp((bounds ?? DEFAULT_SIZE).width, MIN_SIZE.width, (area ?? primary).width);
  const height = clamp((bounds ?? DEFAULT_SIZE).height, MIN_SIZE.height, (area ?? primary).height);
  if (!bounds || !area) return { bounds: { width, height }, maximized };
  const x = clamp(bounds.x, area.x, area.x + area.width - width);
  const y = clamp(bounds.y, area.y, area.y + area.height - height);
  return { bounds: { x, y, width, height }, maximized };
}
