import { expect, test } from 'vitest';
import { aptRequirements, planPackages, unresolvedLibraries } from './apt-plan.js';

test('only the libraries that ldd cannot find are missing', () => {
  const output = [
    '\tlinux-vdso.so.1 (0x00007f6db1953000)',
    '\tlibnss3.so => not found',
    '\tlibm.so.6 => /lib/x86_64-linux-gnu/libm.so.6 (0x00007f6da4c00000)',
    '\tlibgbm.so.1 => not found',
    '\tlibnss3.so => not found',
  ].join('\n');
  expect(unresolvedLibraries(output)).toEqual(['libnss3.so', 'libgbm.so.1']);
  expect(unresolvedLibraries('')).toEqual([]);
});

test('each package is asked for once, under its t64 name first where it has one', () => {
  const missing = ['libnss3.so', 'libsmime3.so', 'libcups.so.2', 'libgtk-3.so.0', 'libasound.so.2', 'Xvfb'];
  expect(aptRequirements(missing)).toEqual([
    'libnss3',
    'libgtk-3-0t64 | libgtk-3-0',
    'libasound2t64 | libasound2',
    'xvfb',
  ]);
});

test('root installs without sudo, and a sudoer without a prompt', () => {
  const asRoot = planPackages(['Xvfb'], { hasApt: true, privilege: 'root' });
  expect(asRoot.update.join(' ')).toMatch(/^env .*apt-get .* update$/);
  expect(asRoot.install.join(' ')).toMatch(/^env .*apt-get .* -y --no-remove satisfy .* xvfb$/);
  expect(planPackages(['Xvfb'], { hasApt: true, privilege: 'sudo' })).toEqual({
    type: 'install',
    update: ['sudo', '-n', ...asRoot.update],
    install: ['sudo', '-n', ...asRoot.install],
  });
});

test('a user who cannot install gets one command to paste', () => {
  expect(planPackages(['libasound.so.2'], { hasApt: true, privilege: 'none' }).message).toContain(
    "sudo apt-get update && sudo apt-get satisfy --no-install-recommends 'libasound2t64 | libasound2'",
  );
});

test('without apt the missing libraries are named', () => {
  const { message } = planPackages(['libnss3.so', 'libgbm.so.1'], { hasApt: false, privilege: 'root' });
  expect(message).toContain('libnss3.so, libgbm.so.1');
  expect(message).not.toContain('apt');
});
