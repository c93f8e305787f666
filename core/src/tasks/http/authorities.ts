import type { SecureContext } from 'node:tls';
import { tryOr } from '../../contract/index.ts';
import type { Variables } from '../../platform/base/platform.ts';
import { BRIEFLY, pingMount, readFileStart } from '../../platform/user-files/user-files.ts';
import { readTextFile } from '../../readers/text-file.ts';
import { tls } from './node-modules.ts';

/** Where Debian, Fedora, SUSE and Alpine keep theirs. Electron, and a Node that was built elsewhere, do not look there. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const MAX_BUNDLE_BYTES = 10_000_000;
const BUNDLE_VARIABLES = ['SSL_CERT_FILE', 'CURL_CA_BUNDLE', 'NODE_EXTRA_CA_CERTS'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Parsing a few hundred certificates blocks the thread for tens of milliseconds. */
let latest: { bundles: string; context: SecureContext } | undefined;

/** Node's own list, and the store of macOS or Windows. Node 22.14 can give only the first. */
function knownToNode(): readonly string[] {
  return tryOr(
    () => [...tls().getCACertificates('default'), ...tls().getCACertificates('system')],
    tls().rootCertificates,
  );
}

const namedBundles = (variables: Variables): string[] =>
  BUNDLE_VARIABLES.flatMap((name) => variables[name] || []);

/** Rejects if a file that the variables name is on a hung mount, so that the request waits before it sends anything. */
export async function pingAuthorities(variables: Variables): Promise<void> {
  for (const path of namedBundles(variables)) await pingMount(path, BRIEFLY);
}

/** Trusts Node's authorities, the system's, and those in the files that the variables name. A missing file adds none. */
export async function trustedAuthorities(variables: Variables): Promise<SecureContext> {
  const reads = [
    ...SYSTEM_BUNDLES.map((path) =>
      readFileStart(path, MAX_BUNDLE_BYTES).then((bytes) => bytes.toString('latin1')),
    ),
    ...namedBundles(variables).map((path) => readTextFile('The certificate file', path)),
  ];
  const bundles = (await Promise.all(reads.map((read) => read.catch(() => '')))).join('\n');
  if (latest?.bundles !== bundles) {
    const all = [...knownToNode(), ...(bundles.match(CERTIFICATE) ?? [])];
    latest = {
      bundles,
      context: tls().createSecureContext({ ca: [...new Set(all.map((pem) => pem.trim()))] }),
    };
  }
  return latest.context;
}

export const TRUST_HINT = "Add its certificate authority to the system's, or name that file in SSL_CERT_FILE";

/** Whether an error's code means that no trusted authority signed the server's certificate. */
export const isUntrusted = (code = ''): boolean =>
  /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/.test(code);
