import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { declare } from '../../src/platform/windows/win32.ts';
import { journey, until } from './journey.ts';

const [GENERIC_READ, SHARE_READ, OPEN_EXISTING] = [0x8000_0000, 1, 3];

/** Opens a file as most programs do, so that it cannot be replaced. Node's own calls allow that. */
function holdOpen(path: string): () => void {
  const open = declare<[string, number, number, null, number, number, null]>(
    'kernel32',
    'intptr CreateFileW(str16, uint32, uint32, void*, uint32, uint32, void*)',
  );
  const handle = open(path, GENERIC_READ, SHARE_READ, null, OPEN_EXISTING, 0, null);
  assert.notEqual(handle, -1);
  return () => void declare<[number]>('kernel32', 'int CloseHandle(intptr)')(handle);
}

journey(
  'a result replaces the earlier one only after a success, and not while that is open',
  async (user) => {
    const { sandbox } = user;
    const add = (line: string): Promise<number> =>
      user.add('--on-crash', 'fail', '--out', 'new folder\\a&b.txt', '--', line);
    const found = (): unknown => [
      sandbox.read('new folder/a&b.txt').trim(),
      readdirSync(sandbox.path('new folder')),
    ];
    await user.succeeded(await add('echo first> {out}'));
    assert.equal((await user.ended(await add('echo half> {out}& exit 3'))).exitCode, 3);

    const lost = await add(`echo half> {out}& ${user.line('beat', 'a')}`);
    await user.started('a');
    user.killKeeper();
    assert.equal((await user.ended(lost)).state, 'failed');
    await until('the temporary folder went', () => readdirSync(sandbox.path('new folder')).length === 1);

    const close = holdOpen(sandbox.path('new folder/a&b.txt'));
    assert.match((await user.ended(await add('echo second> {out}'))).reason ?? '', /open in a program/);
    close();
    assert.deepEqual(found(), ['first', ['a&b.txt']]);
    await user.succeeded(await add('echo third> {out}'));
    assert.deepEqual(found(), ['third', ['a&b.txt']]);
  },
);
