import assert from 'node:assert';
import { createClient, RESP_TYPES } from 'redis';

assert(process.env.REDIS_URL, 'REDIS_URL must name a server that may be emptied');
const redis = await createClient({ url: process.env.REDIS_URL }).connect();
await redis.flushAll();
console.log(await redis.set('name', 'Zoë'), await redis.get('name'), await redis.get('nothing'));
await redis.set('bytes', Buffer.alloc(300000, 0xfe));
console.log((await redis.withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer }).get('bytes')).equals(Buffer.alloc(300000, 0xfe)));
console.log(await redis.multi().hSet('user', { a: 1, b: 2 }).hGetAll('user').exec());
console.log((await Promise.all(Array.from({ length: 500 }, () => redis.incr('count')))).at(-1));
for await (const keys of redis.scanIterator({ COUNT: 100 })) console.log(keys.sort());
await redis.incr('name').catch((error) => console.log(error.message));

const subscriber = await redis.duplicate().connect();
const { promise, resolve } = Promise.withResolvers();
await subscriber.subscribe('news', resolve);
console.log(await redis.publish('news', 'hello'), await promise);
await Promise.all([subscriber.close(), redis.close()]);
console.log(redis.isOpen);
