import type { AddressInfo } from 'node:net';
import express from 'express';
import gofmt from 'gofmt';

const app = express();

app.get('/', (_req, res) => {
  res.type('text').send('POST Go source to /gofmt\n');
});

app.post('/gofmt', express.text({ type: () => true }), async (req, res) => {
  try {
    res.type('text').send(await gofmt(req.body ?? ''));
  } catch (error) {
    res.status(400).json({ error: (error as Error).message });
  }
});

const server = app.listen(Number(process.env.PORT), process.env.HOST ?? 'localhost', (error?: Error) => {
  if (error) throw error;
  const { address, family, port } = server.address() as AddressInfo;
  console.log(`listening on ${family === 'IPv6' ? `[${address}]` : address}:${port}`);
});
