// Creates a file unless it exists, and reads it back by descriptor and by handle.
import { Buffer } from 'node:buffer';
import { close, fstat, open, read, writeSync } from 'node:fs';
import fsPromises from 'node:fs/promises';

function show() {
  open('note', 'r', (error, fd) => {
    if (error) throw error;
    fstat(fd, (_, { size }) => read(fd, Buffer.alloc(size), 0, size, 0, (__, count, bytes) => {
      console.log(count, String(bytes));
      close(fd, showLines);
    }));
  });
}

async function showLines() {
  const file = await fsPromises.open('note');
  for await (const line of file.readLines()) console.log(line);
  await file.close();
}

open('note', 'wx', (error, fd) => {
  if (error) throw error;
  writeSync(fd, 'kept');
  close(fd, () => open('note', 'wx', (refusal) => {
    console.log(refusal.code);
    show();
  }));
});
