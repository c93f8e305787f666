import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Redis } from 'ioredis';
import { RedisServer } from '../../redis.ts';
import { CHECKOUT, fixturePath } from './releases.ts';
import type { Rig } from './rig.ts';

/** What a data folder's archive holds beside its files. */
export interface Snapshot {
  /** When the work was added. Every later time counts from it, so the fixture does not age. */
  at: number;
  /** Redis's `DUMP` of each key, in base64. */
  redis: Record<string, string>;
}

export function pack(archive: string, folder: string, ...names: string[]): void {
  execFileSync('tar', ['czf', archive, '--owner=0', '--group=0', '--numeric-owner', '-C', folder, ...names]);
}

function unpack(archive: string, folder: string): void {
  mkdirSync(folder, { recursive: true });
  execFileSync('tar', ['xzf', archive, '--no-same-owner', '-C', folder]);
}

/** Unpacks a release's program beside the checkout's dependencies, and returns its root. */
export function installProgram(rig: Rig, release: string): string {
  const root = join(rig.sandbox.root, 'released');
  unpack(fixturePath(release, 'program.tar.gz'), root);
  symlinkSync(join(CHECKOUT, 'node_modules'), join(root, 'node_modules'));
  return root;
}

/** Replaces text in every column of the catalog and its backups, and needs to know none of their tables. */
export function replaceInCatalogs(home: string, pairs: [string, string][]): void {
  for (const file of globSync('**/*.db', { cwd: home })) {
    const db = new Database(join(home, file));
    const triggers = db
      .prepare<[], { name: string; sql: string }>(
        `SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'`,
      )
      .all();
    const columns = db
      .prepare<[], { owner: string; name: string }>(
        `SELECT t.name AS owner, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
         WHERE t.type = 'table' AND c.type = 'TEXT'`,
      )
      .all();
    db.transaction(() => {
      // A trigger would count these updates, or refuse them.
      for (const { name } of triggers) db.exec(`DROP TRIGGER ${name}`);
      for (const { owner, name } of columns) {
        const sql = `UPDATE ${owner} SET "${name}" = replace("${name}", :from, :to) WHERE instr("${name}", :from)`;
        for (const [from, to] of pairs) db.prepare(sql).run({ from, to });
      }
      for (const { sql } of triggers) db.exec(sql);
    })();
    // Free pages still hold the old text.
    db.exec('VACUUM').close();
  }
}

export async function startRedis(rig: Rig): Promise<RedisServer> {
  const server = await RedisServer.start(rig.sandbox);
  rig.neutral.set(`127.0.0.1:${server.port}`, 'redis.invalid');
  return server;
}

/** Puts a release's data folder, its user's files and its Redis into the sandbox. */
export async function installDataFolder(
  rig: Rig,
  release: string,
): Promise<{ at: number; redisUrl: string }> {
  const { root, home } = rig.sandbox;
  const { url } = await startRedis(rig);
  unpack(fixturePath(release, 'data-folder.tar.gz'), root);
  replaceInCatalogs(
    home,
    [...rig.neutral].map(([real, neutral]) => [neutral, real]),
  );

  const snapshot = JSON.parse(readFileSync(join(root, 'snapshot.json'), 'utf8')) as Snapshot;
  const redis = new Redis(url);
  for (const [key, dump] of Object.entries(snapshot.redis))
    await redis.restore(key, 0, Buffer.from(dump, 'base64'));
  await redis.quit();
  return { at: snapshot.at, redisUrl: url };
}
