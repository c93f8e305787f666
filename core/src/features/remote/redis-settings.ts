import type { RemoteAddress } from '../../contract/index.ts';
import { connect } from './connect.ts';
import { explainRedisError } from './redis-errors.ts';

export interface RedisSettings {
  evictionPolicy: string;
  keepsLog: boolean;
}

/** Reads INFO, because hosted services refuse CONFIG. */
export async function readRedisSettings(address: RemoteAddress): Promise<RedisSettings> {
  const redis = await connect(address);
  try {
    const info = await redis.info();
    return {
      evictionPolicy: /^maxmemory_policy:(\S+)/m.exec(info)?.[1] ?? 'unknown',
      keepsLog: /^aof_enabled:1/m.test(info),
    };
  } catch (error) {
    throw explainRedisError(error, address.url);
  } finally {
    redis.disconnect();
  }
}
