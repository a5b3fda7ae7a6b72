import assert from 'node:assert';
import { once } from 'node:events';
import Redis from 'ioredis';

assert(process.env.REDIS_URL, 'REDIS_URL must name a server that may be emptied');
const redis = new Redis(process.env.REDIS_URL);
await redis.flushall();
console.log(await redis.set('name', 'Zoë'), await redis.get('name'), await redis.get('nothing'));
await redis.set('bytes', Buffer.alloc(300000, 0xfe));
console.log((await redis.getBuffer('bytes')).equals(Buffer.alloc(300000, 0xfe)));
console.log(await redis.multi().hset('user', { a: 1, b: 2 }).hgetall('user').exec());
console.log((await redis.pipeline(Array.from({ length: 500 }, () => ['incr', 'count'])).exec()).at(-1));
redis.defineCommand('twice', { numberOfKeys: 1, lua: 'return 2 * redis.call("get", KEYS[1])' });
console.log(await redis.twice('count'), (await redis.scanStream().toArray()).flat().sort());
await redis.incr('name').catch((error) => console.log(error.name, error.message));

const subscriber = redis.duplicate();
await subscriber.subscribe('news');
console.log(await Promise.all([once(subscriber, 'message'), redis.publish('news', 'hello')]));
await Promise.all([once(subscriber, 'reconnecting'), redis.client('KILL', 'TYPE', 'pubsub')]);
console.log(await subscriber.subscribe('news'), await subscriber.quit(), await redis.quit());
