import type { Rectangle } from 'electron';

export const MIN_SIZE = { width: 900, height: 560 };
const FIRST_SIZE = { width: 1280, height: 800 };

/** With no `x` and `y`, the window is centred. */
export interface WindowPlace {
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

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** Where to open, given the text that was saved and the work areas of the screens that there are now. */
export function planWindowPlace(saved: string, primary: Rectangle, areas: Rectangle[]): WindowPlace {
  const { bounds, maximized = false } = parse(saved) ?? {};
  const shownOn = (area: Rectangle): number =>
    bounds ? overlap(bounds, area).width * overlap(bounds, area).height : 0;
  const [area] = areas.filter((each) => shownOn(each) > 0).toSorted((a, b) => shownOn(b) - shownOn(a));

  const width = clamp((bounds ?? FIRST_SIZE).width, MIN_SIZE.width, (area ?? primary).width);
  const height = clamp((bounds ?? FIRST_SIZE).height, MIN_SIZE.height, (area ?? primary).height);
  if (!bounds || !area) return { bounds: { width, height }, maximized };
  const x = clamp(bounds.x, area.x, area.x + area.width - width);
  const y = clamp(bounds.y, area.y, area.y + area.height - height);
  return { bounds: { x, y, width, height }, maximized };
}
