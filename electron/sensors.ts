import type { Sensors } from '@lull/core/internal/contract';
import { app, powerMonitor, powerSaveBlocker } from 'electron';
import { displayOf, IdleClock } from './idle-clock.ts';

function idleSensor(env: NodeJS.ProcessEnv): Sensors['idle'] {
  const clock = new IdleClock(displayOf(env, app.commandLine.getSwitchValue('ozone-platform')));
  let locked = false;
  powerMonitor.on('lock-screen', () => (locked = true));
  powerMonitor.on('unlock-screen', () => (locked = false));
  return () =>
    clock.read({
      state: locked ? 'locked' : powerMonitor.getSystemIdleState(1),
      seconds: powerMonitor.getSystemIdleTime(),
    });
}

const keepAwake: Sensors['keepAwake'] = () => {
  const id = powerSaveBlocker.start('prevent-app-suspension');
  return { held: () => powerSaveBlocker.isStarted(id), release: () => void powerSaveBlocker.stop(id) };
};

const power: Sensors['power'] = () => (powerMonitor.isOnBatteryPower() ? 'battery' : 'mains');

/** Must be called after the app is ready. */
export function desktopSensors(env: NodeJS.ProcessEnv): Partial<Sensors> {
  // On Linux, Electron can report mains while on battery. There the engine reads the kernel's power status.
  return { idle: idleSensor(env), keepAwake, ...(process.platform !== 'linux' && { power }) };
}
