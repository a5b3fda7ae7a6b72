import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import Koa from 'koa';
import { serving, show } from './lib/loopback.js';

const app = new Koa({ keys: ['a key'], asyncLocalStorage: true });
app.on('error', (error) => console.log('error', error.message));
app.use(async (ctx, next) => {
  await next();
  ctx.set('x-same-context', app.currentContext === ctx);
});
app.use(async (ctx) => {
  if (ctx.path === '/stream') ctx.body = Readable.from(['a', 'b', 'é']);
  if (ctx.path === '/old') ctx.redirect('/echo');
  if (ctx.path === '/teapot') ctx.throw(418, 'short and stout');
  if (ctx.path !== '/echo') return;
  ctx.cookies.set('seen', 'yes', { signed: true });
  ctx.body = { query: ctx.query, accepts: ctx.accepts('html', 'json'), body: await text(ctx.req) };
});

await serving(app.callback(), async (origin) => {
  await show(`${origin}/echo?a=1`, { body: 'Zoë', headers: { accept: 'application/json' } });
  for (const path of ['/stream', '/old', '/teapot', '/nothing']) await show(origin + path);
});
