import { cpus } from 'node:os';
import type { KeepAwake, Power } from '../../contract/index.ts';
import { CPU_TICK_MS, type CpuSample } from '../base/hardware.ts';
import { listTrees } from './processes.ts';
import { declare } from './win32.ts';

const GetSystemPowerStatus = declare<[Buffer]>('kernel32', 'int GetSystemPowerStatus(void *)');
const SetThreadExecutionState = declare<[number]>('kernel32', 'uint32 SetThreadExecutionState(uint32)');

const STATUS = { size: 12, mains: 0, batteryFlags: 1, percent: 2 };
const OFFLINE = 0;
/** Also set in 255, which means unknown. */
const NO_BATTERY = 0x80;
const ES_SYSTEM_REQUIRED = 0x1;
const ES_CONTINUOUS = 0x8000_0000;

/** Reads a SYSTEM_POWER_STATUS, in which 255 means unknown. */
export function parsePowerStatus(status: Buffer): { power: Power; charge: number | null } {
  const percent = status.readUInt8(STATUS.percent);
  const hasCharge = (status.readUInt8(STATUS.batteryFlags) & NO_BATTERY) === 0 && percent <= 100;
  return {
    power: status.readUInt8(STATUS.mains) === OFFLINE ? 'battery' : 'mains',
    charge: hasCharge ? percent : null,
  };
}

export function readPowerStatus(): ReturnType<typeof parsePowerStatus> {
  const status = Buffer.alloc(STATUS.size, 255);
  GetSystemPowerStatus(status);
  return parsePowerStatus(status);
}

const holds = new Set<object>();

/** The request belongs to this thread, so it ends with the process. The display may still go off. */
export function inhibitSleep(): KeepAwake {
  const hold = {};
  if (SetThreadExecutionState(ES_CONTINUOUS + ES_SYSTEM_REQUIRED) !== 0) holds.add(hold);
  const isGranted = holds.has(hold);
  return {
    held: () => holds.has(hold),
    refusal: () => (isGranted ? null : 'Windows refused the request.'),
    release() {
      if (holds.delete(hold) && holds.size === 0) SetThreadExecutionState(ES_CONTINUOUS);
    },
  };
}

export function sampleCpu(roots: number[]): CpuSample {
  const cores = cpus();
  const busyMs = cores.reduce((sum, { times }) => sum + times.user + times.sys, 0);
  const ownMs = listTrees(roots).reduce((sum, { cpuMs }) => sum + cpuMs, 0);
  return { cores: cores.length, busy: busyMs / CPU_TICK_MS, own: ownMs / CPU_TICK_MS };
}
