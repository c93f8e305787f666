import { describeHungMount, HUNG_MOUNT_HINT, LullError } from '../../contract/index.ts';

/** A call was given up because its mount does not answer. It proves nothing about the path. */
export class HungMountError extends LullError {
  /** The mount point. */
  readonly mount: string;

  constructor(mount: string) {
    super('unavailable', describeHungMount(mount), HUNG_MOUNT_HINT);
    this.mount = mount;
  }
}

const hung = new Set<string>();
const listeners = new Set<(mount: string, isHung: boolean) => void>();

/** The mount points on which a call of this process has been waiting for some seconds. */
export const listHungMounts = (): string[] => [...hung].sort();

export const isMountHung = (mount: string): boolean => hung.has(mount);

/** Returns a function that stops listening. */
export function onHungMountsChange(listener: (mount: string, isHung: boolean) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Resolves once the mount answers or is unmounted. It does not keep the process running. */
export function whenMountAnswers(mount: string): Promise<void> {
  return new Promise((resolve) => {
    if (!hung.has(mount)) return resolve();
    const stop = onHungMountsChange(() => hung.has(mount) || (stop(), resolve()));
  });
}

export function setHung(mount: string, isHung: boolean): void {
  if (hung.has(mount) === isHung) return;
  if (isHung) hung.add(mount);
  else hung.delete(mount);
  for (const listener of listeners) listener(mount, isHung);
}

/** The result of a call, or null if the path is missing or cannot be read. A hung mount still rejects. */
export function unlessUnreadable<Value>(call: Promise<Value>): Promise<Value | null> {
  return call.catch((error: unknown) => {
    if (error instanceof HungMountError) throw error;
    return null;
  });
}
