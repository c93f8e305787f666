import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { hasDisplay, userEnvironment } from './user-environment.js';

const npmPath = ['/src/lull/node_modules/.bin', '/node_modules/.bin', '/usr/lib/npm/lib/node-gyp-bin'];
const userPath = ['/home/ada/node_modules/.bin', '/usr/bin'];

test("npm's variables are removed, and the user's are kept", () => {
  const user = { NODE_OPTIONS: '--no-warnings', NPM_TOKEN: 'x', COLORTERM: 'truecolor' };
  const underNpm = {
    ...user,
    PATH: [...npmPath, ...userPath].join(delimiter),
    PWD: '/src/lull',
    INIT_CWD: '/home/ada',
    NODE: '/usr/bin/node',
    COLOR: '1',
    EDITOR: 'vi',
    npm_lifecycle_event: 'start',
    npm_config_local_prefix: '/src/lull',
  };
  expect(userEnvironment(underNpm)).toEqual({ ...user, PATH: userPath.join(delimiter), PWD: '/home/ada' });
});

test('an npm script that runs npm start loses both sets of PATH entries', () => {
  const PATH = [...npmPath, '/opt/bin', ...npmPath, ...userPath].join(delimiter);
  expect(userEnvironment({ PATH, EDITOR: 'nano', npm_lifecycle_event: 'start' })).toEqual({
    PATH: ['/opt/bin', ...userPath].join(delimiter),
    EDITOR: 'nano',
  });
});

test('outside npm nothing is removed', () => {
  const env = { PATH: userPath.join(delimiter), EDITOR: 'vi', npm_config_cache: '/cache' };
  expect(userEnvironment(env)).toEqual(env);
});

test.each([
  ['linux', {}, false],
  ['linux', { DISPLAY: '' }, false],
  ['linux', { DISPLAY: ':0' }, true],
  ['linux', { WAYLAND_DISPLAY: 'wayland-0' }, true],
  ['darwin', {}, true],
])('%s with %j has a display: %s', (platform, env, expected) => {
  expect(hasDisplay(platform, env)).toBe(expected);
});
