import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { SetupError } from '../../launcher/messages.js';

/** @import { ChildProcessWithoutNullStreams } from 'node:child_process' */
/** @import { Disks } from './disks.js' */

/** For a boot or a command. An emulated processor on a busy host is very slow. */
const TIMEOUT_MINUTES = 20;

const KERNEL_OPTIONS = [
  'root=/dev/vda rw console=ttyS0 quiet mitigations=off fsck.mode=skip panic=-1 systemd.unit=serial-shell.service',
  // On a busy host the kernel finds its timer too slow, and panics.
  'no_timer_check',
  `systemd.default_timeout_start_sec=${TIMEOUT_MINUTES}min systemd.default_device_timeout_sec=${TIMEOUT_MINUTES}min`,
  // Otherwise the kernel writes out whatever is 30 s old, and the slower the host, the less a power cut would lose.
  'sysctl.vm.dirty_expire_centisecs=360000',
];

/** A virtual machine with no network, and a root shell on a serial port. */
export class Machine {
  #folder;
  #disks;
  /** @type {{ qemu: ChildProcessWithoutNullStreams, lines: AsyncIterator<string>, ended: Promise<unknown> } | null} */
  #running = null;
  #qemuErrors = '';

  /**
   * @param {string} folder Where its console is logged.
   * @param {Disks} disks
   */
  constructor(folder, disks) {
    this.#folder = folder;
    this.#disks = disks;
  }

  async boot() {
    const { kernel, initrd, images } = this.#disks;
    // prettier-ignore
    const qemu = spawn('qemu-system-x86_64', [
      // Inside another virtual machine, KVM can open and then never boot the guest.
      '-accel', 'tcg', '-machine', 'pc', '-cpu', 'Nehalem', '-m', '1536',
      '-nodefaults', '-display', 'none', '-nic', 'none', '-no-reboot',
      '-kernel', kernel, '-initrd', initrd, '-append', KERNEL_OPTIONS.join(' '),
      ...images.flatMap((image) => ['-drive', `file=${image},format=raw,if=virtio,cache=writeback`]),
      '-serial', `file:${join(this.#folder, 'console.log')}`, '-serial', 'stdio',
    ]);
    this.#qemuErrors = '';
    qemu.stderr.setEncoding('utf8').on('data', (text) => (this.#qemuErrors += text));
    qemu.stdin.on('error', () => {});
    const lines = createInterface({ input: qemu.stdout })[Symbol.asyncIterator]();
    this.#running = { qemu, lines, ended: once(qemu, 'close') };
    await this.#readUntil('@@ready');
  }

  /**
   * Runs a shell line as root, and returns the lines that it printed. It throws if the line fails.
   *
   * @param {string} line
   */
  async run(line) {
    this.#running?.qemu.stdin.write(`${Buffer.from(line).toString('base64')}\n`);
    const { printed, last } = await this.#readUntil('@@exit');
    if (last === '@@exit 0') return printed;
    throw new SetupError(`In the virtual machine, this failed: ${line}\n${printed.join('\n')}`);
  }

  /** Shuts the system down in order, as a user's reboot does, and boots it again. */
  async reboot() {
    const { qemu, ended } = this.#running ?? {};
    const timeout = setTimeout(() => qemu?.kill('SIGKILL'), TIMEOUT_MINUTES * 60_000);
    await this.run('systemctl --no-block start reboot.target');
    await ended;
    clearTimeout(timeout);
    if (qemu?.killed)
      throw new SetupError(`The virtual machine did not shut down in ${TIMEOUT_MINUTES} minutes.`);
    await this.boot();
  }

  /** Whatever the guest has not sent to its disks is lost. A disk's own cache is not modelled. */
  async cutPower() {
    this.#running?.qemu.kill('SIGKILL');
    // The next qemu would find the disks locked.
    await this.#running?.ended;
    this.#running = null;
  }

  /** @param {string} mark */
  async #readUntil(mark) {
    if (!this.#running) throw new Error('The virtual machine is off.');
    const { qemu, lines } = this.#running;
    const timeout = setTimeout(() => qemu.kill('SIGKILL'), TIMEOUT_MINUTES * 60_000);
    const printed = [];
    try {
      for (let next; !(next = await lines.next()).done; printed.push(next.value))
        if (next.value.startsWith(mark)) return { printed, last: next.value };
    } finally {
      clearTimeout(timeout);
    }
    const cause = qemu.killed
      ? `did not answer for ${TIMEOUT_MINUTES} minutes`
      : `stopped: ${this.#qemuErrors}`;
    throw new SetupError(
      `The virtual machine ${cause}\n${printed.join('\n')}\nSee ${join(this.#folder, 'console.log')}`,
    );
  }
}
