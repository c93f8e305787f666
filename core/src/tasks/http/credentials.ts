/** A `%` that starts no escape stands for itself, where `decodeURIComponent` would throw. */
function toBytes(encoded: string): Buffer {
  const decoded = encoded.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  return Buffer.from(decoded, 'latin1');
}

export function credentialsOf({ username, password }: URL): [user: Buffer, password: Buffer] | null {
  return username || password ? [toBytes(username), toBytes(password)] : null;
}

/** The header that carries an address's user name and password, if it has any. */
export function basicAuthorization(header: string, url: URL): [string, string][] {
  if (!credentialsOf(url)) return [];
  return [[header, `Basic ${toBytes(`${url.username}:${url.password}`).toString('base64')}`]];
}
