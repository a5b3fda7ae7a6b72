// The twins of the scenarios in trace_test.go.
const { spawn, execFile } = require('child_process');

const node = (script, stdio = 'pipe') => spawn(process.execPath, ['-e', script], { stdio });
const forked = (script) => node(script, ['ignore', 'ignore', 'inherit', 'ipc']);
const exit = (code) => `process.stdout.write('out'); process.stderr.write('err'); process.exitCode = ${code}`;

// The exit races with the ends of the pipes, so each is compared only with the close.
function watch(log, child, ...others) {
  const status = (code, signal) => (signal ? 'killed' : code);
  child.on('exit', (...how) => log('exit', status(...how)));
  child.on('close', (...how) => {
    log('close', status(...how));
    for (const who of others) log(`${who}: child closed`);
  });
  return child;
}

function watchOutput(log, stream, who) {
  stream.on('data', (p) => log(`${who}: data`, p));
  stream.on('end', () => log(`${who}: end`));
}

function watchChannel(log, child) {
  child.on('message', (m) => {
    log('channel: message', m);
  });
  child.on('disconnect', () => log('channel: disconnect', child.connected));
  return child;
}

module.exports = {
  output(log) {
    const child = watch(log, node(exit(3)), 'stdout', 'stderr');
    watchOutput(log, child.stdout, 'stdout');
    watchOutput(log, child.stderr, 'stderr');
  },
  unread(log) {
    watch(log, node(exit(0)));
  },
  exitDestroysInput(log) {
    const child = watch(log, node(exit(0)));
    child.on('exit', () => {
      log('destroyed', child.stdin.destroyed, 'killed', child.kill());
    });
    child.stdin.on('finish', () => log('stdin: finish'));
    child.stdin.on('close', () => log('stdin: close'));
  },
  input(log) {
    const child = watch(log, node('process.stdin.pipe(process.stdout)'), 'stdout');
    watchOutput(log, child.stdout, 'stdout');
    child.stdin.on('close', () => log('stdin: close'));
    child.stdin.end('text');
  },
  kill(log) {
    const child = watch(log, node("process.stdout.write('ready'); process.stdin.resume()"), 'stdout');
    watchOutput(log, child.stdout, 'stdout');
    child.stdout.on('data', () => log('kill', child.kill()));
  },
  noPipes(log) {
    const child = watch(log, node(exit(0), 'ignore'));
    child.on('exit', () => process.nextTick(log, 'tick'));
  },
  missing(log) {
    spawn('no such program').on('error', (err) => log('error', err.code));
  },
  collect(log) {
    execFile(process.execPath, ['-e', exit(2)], (err, out, errors) => log(err.code, out, errors));
  },
  tooMuch(log) {
    execFile(process.execPath, ['-e', "process.stdout.write('xxxxx')"], { maxBuffer: 4 }, (err, out) =>
      log(err.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', out));
  },
  childLeaves(log) {
    watchChannel(log, watch(log, forked("process.send('a'); process.send('b')"), 'channel'));
  },
  parentDisconnects(log) {
    const child = watchChannel(log, forked("process.on('message', (m) => process.send(m))"));
    child.on('exit', (code) => log('exit', code));
    child.on('message', () => {
      child.disconnect();
      log('channel: connected', child.connected);
      child.send('late', (err) => log('send:', err.code === 'ERR_IPC_CHANNEL_CLOSED'));
    });
    child.send('a');
  },
};
