import { Socket } from 'node:net';
import { expect, test } from 'vitest';
import { createTestClock } from '../../timers/test-clock.ts';
import { firstToConnect } from './connect.ts';
import { chooseProxy } from './proxy.ts';
import { redirected } from './redirect.ts';

test('a slow address keeps trying after the next one has failed, and the others are closed when it connects', async () => {
  const clock = createTestClock();
  const [slow, unreachable, silent] = [new Socket(), new Socket(), new Socket()] as const;
  const dialled: Socket[] = [];
  const dials = [slow, unreachable, silent].map((socket) => () => (dialled.push(socket), socket));
  const connected = firstToConnect(dials, clock);
  await clock.advance(249);
  expect(dialled).toHaveLength(1);
  await clock.advance(1);
  unreachable.destroy(new Error('unreachable'));
  await clock.advance(0);
  expect(dialled).toHaveLength(3);
  await clock.advance(5000);
  slow.emit('connect');
  expect(await connected).toBe(slow);
  expect([slow.destroyed, silent.destroyed]).toEqual([false, true]);
});

test('when every address fails, the error is that of the first', async () => {
  const dials = ['one', 'two'].map((name) => () => new Socket().destroy(new Error(name)));
  await expect(firstToConnect(dials, createTestClock())).rejects.toThrow('one');
});

test.each([
  ['http://a.example/', {}, 'plain'],
  ['https://a.example/', {}, 'secure'],
  ['https://a.example/', { https_proxy: '' }, undefined],
  ['https://a.example/', { ALL_PROXY: 'socks5h://own' }, 'own'],
  ['http://127.0.0.1/', {}, undefined],
  ['http://[::1]/', {}, undefined],
  ['http://localhost/', { http_proxy: 'own' }, 'own'],
  ['http://a.example/', { no_proxy: '*' }, undefined],
  ['http://a.example/', { NO_PROXY: 'other, .Example' }, undefined],
  ['http://a.example/', { no_proxy: 'ample,' }, 'plain'],
  ['http://a.example/', { no_proxy: 'a.example:80' }, undefined],
  ['http://a.example/', { no_proxy: 'a.example:81' }, 'plain'],
  ['http://10.1.2.3/', { no_proxy: '10.0.0.0/8' }, undefined],
  ['http://11.1.2.3/', { no_proxy: '10.0.0.0/8,2.3' }, 'plain'],
])('%s with the variables %o has the proxy %s', (url, job, hostname) => {
  const login = { http_proxy: 'plain:3128', HTTPS_PROXY: 'http://secure' };
  expect(chooseProxy(new URL(url), { login, job })?.hostname).toBe(hostname);
});

test('a proxy of an unknown kind is refused without its password, and is not bypassed', () => {
  const job = { http_proxy: 'socks4://me:s3cret@proxy' };
  expect(() => chooseProxy(new URL('http://a.example'), { login: {}, job })).toThrow(
    /^The variable http_proxy is not the address of an HTTP, HTTPS or SOCKS5 proxy\.$/,
  );
});

test.each([
  ['http://me:pw@a.example/', 'https://a.example/', 'https://me:pw@a.example/', ['X-Key', 'Accept']],
  ['https://me:pw@a.example/', 'https://b.example/', 'https://b.example/', ['Accept']],
  ['https://a.example/', 'http://a.example/', undefined, undefined],
])('a POST to %s with a 308 to %s goes to %s with %o', (from, location, to, names) => {
  const headers: [string, string][] = [
    ['X-Key', 'secret'],
    ['Accept', 'text/csv'],
  ];
  const request = { url: new URL(from), method: 'POST', headers, body: 'x' };
  const next = redirected(request, { statusCode: 308, headers: { location } });
  expect([next?.url.href, next?.headers.map(([name]) => name)]).toEqual([to, names]);
});
