import type { Sensors } from '@lull/core/internal/contract';
import { powerMonitor, powerSaveBlocker } from 'electron';

const keepAwake: Sensors['keepAwake'] = () => {
  const id = powerSaveBlocker.start('prevent-app-suspension');
  return { held: () => powerSaveBlocker.isStarted(id), release: () => void powerSaveBlocker.stop(id) };
};

const power: Sensors['power'] = () => (powerMonitor.isOnBatteryPower() ? 'battery' : 'mains');

/** The engine reads idleness itself. Must be called after the app is ready. */
export function desktopSensors(): Partial<Sensors> {
  // On Linux, Electron can report mains while on battery, and its keep-awake can read as a locked screen.
  return process.platform === 'linux' ? {} : { keepAwake, power };
}
