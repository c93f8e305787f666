import Anser from 'anser';
import type { CSSProperties } from 'react';

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
const MAX_KNOWN_STYLES = 4096;

/** A colour of the 256-colour palette beyond the 16 that have names. */
function paletteRgb(index: number): string {
  if (index >= 232) return Array.from({ length: 3 }, () => 8 + (index - 232) * 10).join(', ');
  return [36, 6, 1].map((place) => CUBE_LEVELS[Math.floor((index - 16) / place) % 6]).join(', ');
}

/** Named colours come from the theme. Others keep their hue, at a lightness that can be read on it. */
function cssColour(token: string | null, truecolor: string): string | undefined {
  if (!token) return undefined;
  const [, index] = /^ansi-palette-(\d+)$/.exec(token) ?? [];
  if (!index && token !== 'ansi-truecolor') return `var(--color-${token.replace('bright-', '')})`;
  const rgb = index ? paletteRgb(Number(index)) : truecolor;
  return `oklch(from rgb(${rgb}) clamp(var(--legible-from), l, var(--legible-to)) c h)`;
}

function toStyle({ fg, bg, fg_truecolor, bg_truecolor, decorations }: Anser.AnserJsonEntry): CSSProperties {
  const has = (name: Anser.DecorationName): boolean => decorations.includes(name);
  const colour = cssColour(fg, fg_truecolor);
  const behind = has('reverse') ? (colour ?? 'currentColor') : cssColour(bg, bg_truecolor);
  const lines = [has('underline') && 'underline', has('strikethrough') && 'line-through'].filter(Boolean);
  return {
    // Programs choose text colours for a solid background. On a tint, only the theme's text colour is sure
    // to be legible.
    color: behind ? undefined : (colour ?? (has('dim') ? 'var(--color-muted)' : undefined)),
    backgroundColor: behind && `color-mix(in srgb, ${behind} 25%, transparent)`,
    fontWeight: has('bold') ? 700 : undefined,
    fontStyle: has('italic') ? 'italic' : undefined,
    textDecorationLine: lines.join(' ') || undefined,
  };
}

/**
 * Tracks one stream of "select graphic rendition" sequences. Given the parameters of the next, such as `1;31`,
 * it returns the style that applies from there on. Equal styles are the same object.
 */
export function createStyleTracker(): (parameters: string) => CSSProperties | undefined {
  const anser = new Anser();
  const known = new Map<string, CSSProperties>();
  return (parameters) => {
    const token = anser.processChunkJson(`${parameters}m`, { use_classes: true }, true);
    if (!token.was_processed) return undefined;
    const key = [token.fg, token.bg, token.fg_truecolor, token.bg_truecolor, ...token.decorations].join();
    if (known.size >= MAX_KNOWN_STYLES) known.clear();
    const style = known.get(key) ?? toStyle(token);
    known.set(key, style);
    return style;
  };
}
