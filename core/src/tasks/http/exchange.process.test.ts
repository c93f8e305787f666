import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../../test/http-server.ts';
import { createSandbox } from '../../../test/world.ts';
import type { Variables } from '../../platform/base/platform.ts';
import { systemClock } from '../../platform/system-clock.ts';
import { exchange, isFinal } from './exchange.ts';
import { readBody } from './response-body.ts';

async function listen(server: Server): Promise<number> {
  server.on('connection', (socket) => socket.on('error', () => {}).unref());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

async function get(url: string, job: Variables = {}): Promise<string> {
  const { signal } = new AbortController();
  const request = { url: new URL(url), method: 'GET', headers: [], body: undefined };
  const response = await exchange(request, { signal, clock: systemClock, variables: { login: {}, job } });
  return text(readBody(response, signal));
}

async function curl(url: string, variables: Variables = {}): Promise<string> {
  const env = { PATH: process.env.PATH, LANG: 'C.UTF-8', ...variables };
  return (await promisify(execFile)('curl', ['-qsSL', '--compressed', url], { env })).stdout;
}

/** A server that gives these bytes, one to a character, to every request. */
async function answering(answer: string): Promise<string> {
  const server = createServer((socket) => socket.once('data', () => socket.end(answer, 'latin1')));
  return `http://127.0.0.1:${await listen(server)}/`;
}

const OK = 'HTTP/1.1 200 OK\r\n';
const BODY = 'Content-Length: 2\r\n\r\nok';
const encoded = (coding: string, bytes: Buffer): string =>
  `${OK}Content-Encoding: ${coding}\r\nContent-Length: ${bytes.length}\r\n\r\n${bytes.toString('latin1')}`;

test.each(
  Object.entries({
    'bare line feeds': 'HTTP/1.1 200 OK\nContent-Length: 2\n\nok',
    'a long header': `${OK}X: ${'a'.repeat(90_000)}\r\n${BODY}`,
    'thousands of headers': `${OK}${'X: a\r\n'.repeat(3000)}${encoded('gzip', gzipSync('ok')).slice(OK.length)}`,
    'no reason phrase': `HTTP/1.1 200\r\n${BODY}`,
    'no length': 'HTTP/1.0 200 OK\r\n\r\nok',
    'a folded header': `${OK}X: a\r\n b\r\n${BODY}`,
    'a control character in a header': `${OK}X: a\x01b\r\n${BODY}`,
    'a space before a colon': `${OK}X : a\r\n${BODY}`,
    'a space in a name': `${OK}Served by: a\r\n${BODY}`,
    'the same length twice': `${OK}Content-Length: 2\r\n${BODY}`,
    'a length and chunks': `${OK}Content-Length: 9\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n`,
    'a space after the size of a chunk': `${OK}Transfer-Encoding: chunked\r\n\r\n2 \r\nok\r\n0\r\n\r\n`,
    'bytes after the body': `${OK}${BODY}\r\nmore`,
    'interim responses': `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n${OK}${BODY}`,
    gzip: encoded('gzip', gzipSync('ok')),
    deflate: encoded('deflate', deflateSync('ok')),
    'raw deflate': encoded('deflate', deflateRawSync('ok')),
    brotli: encoded('br', brotliCompressSync('ok')),
    'two codings': encoded('deflate, GZIP', gzipSync(deflateSync('ok'))),
  }),
)('an answer with %s is read as curl reads it', async (_name, answer) => {
  const url = await answering(answer);
  expect([await get(url), await curl(url)]).toEqual(['ok', 'ok']);
});

test.each([
  ['a short body', `${OK}Content-Length: 9\r\n\r\nok`, false],
  ['no last chunk', `${OK}Transfer-Encoding: chunked\r\n\r\n2\r\nok\r\n`, false],
  ['a short gzip body', encoded('gzip', gzipSync('ok')).slice(0, -10), false],
  ['nothing', '', false],
  ['a bad chunk', `${OK}Transfer-Encoding: chunked\r\n\r\nzz\r\nok\r\n`, true],
  ['a body that is not gzip', encoded('gzip', Buffer.from('plain text')), true],
  ['no status line', 'switched on', true],
])('an answer with %s is no success, as for curl', async (_name, answer, final) => {
  const url = await answering(answer);
  expect(await get(url).catch(isFinal)).toBe(final);
  await expect(curl(url)).rejects.toThrow(/curl: \(\d+\)/);
});

test('an answer that ends after its headers is read as curl reads it', async () => {
  const url = await answering(`${OK}Server: relay\r\n`);
  expect([await get(url), await curl(url)]).toEqual(['', '']);
});

test('a large body arrives whole, and a server that refuses a large one early is heard', async () => {
  const { url } = await serve((response) => response.end('x'.repeat(20_000_000)));
  expect(await get(url)).toHaveLength(20_000_000);
  const refusing = createHttpServer((_request, response) => response.writeHead(413).end());
  const request = {
    url: new URL(`http://127.0.0.1:${await listen(refusing)}`),
    method: 'POST',
    headers: [],
    body: 'x'.repeat(900_000),
  };
  const network = {
    signal: new AbortController().signal,
    clock: systemClock,
    variables: { login: {}, job: {} },
  };
  expect((await exchange(request, network)).destroy().statusCode).toBe(413);
});

test('a gzip body that breaks off is no success, also when no length was given', async () => {
  const url = await answering(
    `${OK}Content-Encoding: gzip\r\n\r\n${gzipSync('ok').toString('latin1', 0, 12)}`,
  );
  await expect(get(url)).rejects.toThrow('its gzip body broke off');
});

test.each([
  ['text/plain; charset=ISO-8859-1', 'caf\xe9 \x80', 'café €'],
  ['application/json;charset="Shift_JIS"', '\x93\xfa\x96\x7b', '日本'],
  ['text/xml; charset=utf-16', '\xff\xfeo\0k\0', 'ok'],
  ['text/plain; charset=unheard-of', 'caf\xc3\xa9', 'café'],
  ['image/png; charset=ISO-8859-1', 'caf\xc3\xa9', 'café'],
])('a body of the type %s is read as it declares', async (type, bytes, expected) => {
  expect(await get(await answering(`${OK}Content-Type: ${type}\r\n\r\n${bytes}`))).toBe(expected);
});

test.each([
  ['a password', 'me:p%40ss@', ''],
  ['a bare % in the password', 'me:100%@', ''],
  ['a bare % in the path', '', '100%/a?b=5%#part'],
  ['a password and a redirect', 'me:pw@', 'moved'],
  ['a redirect with UTF-8 in it', '', 'accent'],
  ['30 redirects', '', 'hop/30'],
])('for an address with %s, the server gets what it gets from curl', async (_name, login, path) => {
  const { url } = await serve((response, { url: asked = '', headers }) => {
    const hops = Number(/^\/hop\/(\d+)/.exec(asked)?.[1]);
    const location = hops ? `/hop/${hops - 1}` : { '/moved': `${url}here`, '/accent': '/caf\xc3\xa9' }[asked];
    if (location) response.writeHead(302, { location }).end();
    else response.end(`${asked.toLowerCase()} ${headers.host} ${headers.authorization} ${headers.accept}`);
  });
  const address = url.replace('//', `//${login}`) + path;
  expect(await get(address)).toBe(await curl(address));
});

test('an HTTP proxy gets the whole address, with its host in ASCII, and its own password', async () => {
  const proxy = await serve((response, { url, headers }) =>
    response.end(`${url} ${headers['proxy-authorization']}`),
  );
  const variables = { http_proxy: proxy.url.replace('//', '//me:pw@') };
  const expected = 'http://xn--bcher-kva.invalid/a?b Basic bWU6cHc=';
  expect([
    await get('http://bücher.invalid/a?b', variables),
    await curl('http://bücher.invalid/a?b', variables),
  ]).toEqual([expected, expected]);
});

/** A server whose certificate, for `localhost` and `service.invalid`, is in `file` and signed by nobody else. */
async function serveTls(): Promise<{ port: number; file: string }> {
  const sandbox = createSandbox();
  const [file, key] = [sandbox.path('cert.pem'), sandbox.path('key.pem')];
  const options =
    'req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=DNS:localhost,DNS:service.invalid';
  execFileSync('openssl', [...options.split(' '), '-keyout', key, '-out', file], { stdio: 'ignore' });
  const server = createHttpsServer(
    { cert: readFileSync(file), key: readFileSync(key) },
    ({ headers }, response) => response.end(`ok${headers['proxy-authorization'] ?? ''}`),
  );
  return { port: await listen(server), file };
}

test('a certificate is trusted only if its authority is, and only for its own names', async () => {
  const { port, file } = await serveTls();
  await expect(get(`https://localhost:${port}`)).rejects.toMatchObject({
    code: 'DEPTH_ZERO_SELF_SIGNED_CERT',
  });
  expect(await get(`https://localhost:${port}`, { SSL_CERT_FILE: file })).toBe('ok');
  await expect(get(`https://127.0.0.1:${port}`, { SSL_CERT_FILE: file })).rejects.toMatchObject({
    code: 'ERR_TLS_CERT_ALTNAME_INVALID',
  });
  await expect(get(`https://localhost:${port}`)).rejects.toThrow(/self.signed/);
});

function httpTunnel(join: (socket: Socket, target: string) => void): Server {
  return createHttpServer().on('connect', ({ url = '', headers }, socket: Socket) => {
    if (headers['proxy-authorization'] !== 'Basic bWU6cHc=')
      return void socket.end('HTTP/1.1 407 No\r\n\r\n');
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    join(socket, url);
  });
}

function socksTunnel(join: (socket: Socket, target: string) => void): Server {
  async function greet(socket: Socket): Promise<void> {
    const next = async (): Promise<Buffer> => (await once(socket, 'data'))[0] as Buffer;
    await next();
    socket.write(Buffer.from([5, 2]));
    if (String(await next()) !== '\x01\x02me\x02pw') return void socket.end(Buffer.from([1, 1]));
    socket.write(Buffer.from([1, 0]));
    const asked = await next();
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    join(socket, `${String(asked.subarray(5, -2))}:${asked.readUInt16BE(asked.length - 2)}`);
  }
  return createServer((socket) => void greet(socket));
}

test.each([
  ['http', httpTunnel],
  ['socks5h', socksTunnel],
])(
  'an https request goes through a proxy at %s://, as with curl, and a wrong password is final',
  async (scheme, create) => {
    const { port, file } = await serveTls();
    const targets: string[] = [];
    const proxyPort = await listen(
      create((socket, target) => {
        targets.push(target);
        socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
      }),
    );
    const using = (password: string) => ({
      https_proxy: `${scheme}://me:${password}@127.0.0.1:${proxyPort}`,
      CURL_CA_BUNDLE: file,
    });
    const url = 'https://service.invalid/';
    expect([await get(url, using('pw')), await curl(url, using('pw'))]).toEqual(['ok', 'ok']);
    expect(targets).toEqual(['service.invalid:443', 'service.invalid:443']);
    expect(await get(url, using('wrong')).catch(isFinal)).toBe(true);
  },
);
