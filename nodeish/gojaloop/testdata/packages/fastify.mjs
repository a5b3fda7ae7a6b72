import { Readable } from 'node:stream';
import Fastify from 'fastify';
import { show } from './lib/loopback.js';

const app = Fastify();
const user = { type: 'object', required: ['name'], properties: { name: { type: 'string' }, age: { type: 'integer' } } };
app.addHook('onSend', async (request, reply) => void reply.header('x-request', request.id));
app.addHook('onClose', async () => console.log('closed'));
app.register(async (users) => {
  users.post('/', { schema: { body: user, response: { 200: user } } }, async ({ body }) => ({ ...body, secret: 1 }));
  users.get('/:id', async ({ params, query, ip }) => ({ params, query, ip }));
}, { prefix: '/users' });
app.get('/stream', () => Readable.from(['a', 'b', 'é']));
app.get('/fails', () => Promise.reject(new RangeError('too far')));

const origin = await app.listen({ host: '127.0.0.1', port: 0 });
for (const body of ['{"name":"Zoë","age":"7"}', '{}', '{']) {
  await show(`${origin}/users`, { body, headers: { 'content-type': 'application/json' } });
}
for (const path of ['/users/7?a=1', '/stream', '/fails', '/nothing']) await show(origin + path);
console.log((await app.inject('/users/8')).json());
await app.close();
