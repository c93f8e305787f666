import { join } from 'node:path';
import { nativeImage, type NativeImage } from 'electron';

function file(pixels: number): string {
  return join(import.meta.dirname, `../../resources/icons/${pixels}x${pixels}.png`);
}

export function appIcon(pixels: 64 | 256): NativeImage {
  return nativeImage.createFromPath(file(pixels));
}

export function trayIcon(): NativeImage {
  // A Linux panel scales the picture to fit. The macOS menu bar shows it at its own size.
  if (process.platform === 'linux') return appIcon(64);
  const icon = nativeImage.createFromPath(file(16));
  for (const scaleFactor of [1.5, 2, 3])
    icon.addRepresentation({
      scaleFactor,
      buffer: nativeImage.createFromPath(file(16 * scaleFactor)).toPNG(),
    });
  return icon;
}
