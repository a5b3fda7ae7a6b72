// One client request's use of a socket: from when it gets it, until it closes, gives it back or hands it over.
const { AsyncResource } = require('../async_hooks/index.js');
const { channel } = require('../diagnostics_channel/index.js');
const { ignore, nextTick } = require('../stream/support.js');
const { connectionReset } = require('./errors.js');
const { IncomingMessage, endMessage, makeMessage } = require('./incoming.js');
const { Parser } = require('./parser.js');

/** @typedef {import('./client_types.js').ClientRequest} Request */
/** @typedef {import('./client_types.js').Socket} Socket */
/** @typedef {import('./types.js').IncomingMessage} Response */
/** @typedef {InstanceType<typeof import('../buffer/index.js').Buffer>} Bytes */

const channels = {
  'request.created': channel('http.client.request.created'),
  'request.start': channel('http.client.request.start'),
  'request.error': channel('http.client.request.error'),
  'response.finish': channel('http.client.response.finish'),
};

/**
 * @param {keyof typeof channels} name
 * @param {Request} request
 * @param {object} [details]
 */
function publish(name, request, details) {
  if (channels[name].hasSubscribers) channels[name].publish({ request, ...details });
}

/**
 * @param {Request} request
 * @param {unknown} error
 */
function emitError(request, error) {
  publish('request.error', request, { error });
  request.emit('error', error);
}

/** @param {Request} request */
function emitClose(request) {
  request.destroyed = request._closed = true;
  request.emit('close');
}

const hangUp = () => connectionReset('socket hang up');

/**
 * Makes the next 'timeout' of the request's socket, present or future, one of the request.
 * @param {Request} request
 */
function relayTimeout(request) {
  if (request.timeoutCb) return;
  const relay = request.timeoutCb = () => { request.emit('timeout'); };
  if (request.socket) request.socket.once('timeout', relay);
  else request.once('socket', (/** @type {Socket} */ socket) => socket.once('timeout', relay));
}

/**
 * Ends a request that failed or was destroyed before it could use a socket.
 * @param {Request} request
 * @param {Socket | undefined} socket
 * @param {unknown} failure
 */
function abandon(request, socket, failure) {
  request.destroyed = true;
  if (socket && request.agent && !failure && !socket.destroyed) socket.emit('free');
  else socket?.on('error', ignore).destroy();
  const error = failure || request._errored || (!request.aborted && hangUp());
  if (error) emitError(request, error);
  emitClose(request);
}

/** The methods onHead, onBody and onEnd are the parser's handlers. */
class Exchange {
  /**
   * Starts in the next tick, so that the caller can first add its listeners.
   * @param {Request} request
   * @param {Socket | undefined} socket
   * @param {unknown} failure
   */
  static begin(request, socket, failure) {
    const note = (/** @type {unknown} */ error) => { failure ||= error; };
    socket?.on('error', note);
    nextTick(() => {
      socket?.removeListener('error', note);
      note(socket?.errored); // its event may be still to come
      if (!socket || failure || request.destroyed) abandon(request, socket, failure);
      else new Exchange(request, socket).start();
    });
  }

  /**
   * @param {Request} request
   * @param {Socket} socket
   */
  constructor(request, socket) {
    this.request = request;
    this.socket = socket;
    /** @type {InstanceType<typeof Parser> | null} */
    this.parser = new Parser(this, request.maxHeaderSize);
    this.parser.expectResponse(request.method);
    /** @type {Response | null} the message being parsed, unless it is an interim one */
    this.incoming = null;
    this.released = false;

    // A socket that is used again would call back in the context of the request that opened it.
    const context = new AsyncResource('HTTPCLIENTREQUEST');
    /** @type {(method: (value: never) => void) => (value: unknown) => void} */
    const bound = (method) => (value) => context.runInAsyncScope(method, this, value);
    this.listeners = {
      error: bound(this.onError),
      data: bound(this.onData),
      end: bound(this.onSocketEnd),
      close: bound(this.onClose),
      drain: () => request._drained(),
      timeout: () => { request.res?.emit('timeout'); },
    };
  }

  start() {
    const { request, socket, listeners } = this;
    request.socket = socket;
    socket._httpMessage = request;
    socket.parser = request.parser = this.parser;
    socket.on('error', listeners.error);
    socket.on('data', listeners.data);
    socket.on('end', listeners.end);
    socket.on('close', listeners.close);
    socket.on('drain', listeners.drain);
    if (request.timeout !== undefined || request.agent?.options?.timeout) relayTimeout(request);
    request.emit('socket', socket);
    request._flush();
  }

  /** @param {(keyof Exchange['listeners'])[]} names */
  unlisten(...names) {
    for (const name of names) this.socket.removeListener(name, this.listeners[name]);
  }

  stopTimeouts() {
    this.unlisten('timeout');
    if (this.request.timeoutCb) this.socket.removeListener('timeout', this.request.timeoutCb);
  }

  stopParsing() {
    if (!this.parser) return;
    this.parser.stop();
    this.parser = this.socket.parser = this.request.parser = null;
    this.unlisten('data', 'end');
  }

  /** The end of the input completes a body that has no other frame. */
  finishParsing() {
    const { parser } = this;
    parser?.finish();
    this.stopParsing();
  }

  /** @param {unknown} error */
  fail(error) {
    this.socket._hadError = true;
    emitError(this.request, error);
  }

  /** @param {Bytes} chunk */
  onData(chunk) {
    if (!this.parser) return;
    const { running } = this.parser;
    const used = this.parser.execute(chunk);
    if (running) return; // a stream in memory has answered from inside a listener, and the outer call parses that
    const response = this.request.res;
    if (typeof used !== 'number') {
      this.stopParsing();
      this.socket.destroy();
      this.fail(used);
    } else if (response?.upgrade) {
      this.handOver(response, chunk.subarray(used));
    } else if (response?.complete) {
      // The start of a further message must not be taken for part of the next request's response.
      if (this.parser && !this.parser.idle) this.request.shouldKeepAlive = false;
      this.stopParsing();
    }
  }

  /**
   * @param {import('./binding').Traits} traits
   * @param {number} status
   * @param {string} reason
   * @param {string[]} rawHeaders
   */
  onHead(traits, status, reason, rawHeaders) {
    const { request, socket } = this;
    this.incoming = null;
    if (request.res) { // nobody asked for a second response
      request.shouldKeepAlive = false;
      this.stopParsing();
      socket.destroy();
      return;
    }
    const response = makeMessage(IncomingMessage, socket, traits, rawHeaders, request);
    response.statusCode = status;
    response.statusMessage = reason;
    const switches = status === 101;
    if (status >= 100 && status < 200 && !switches) {
      this.inform(response);
      return;
    }

    request.res = this.incoming = response;
    response.upgrade = request.method === 'CONNECT' ||
      (switches && response.headers.upgrade !== undefined && /(^|,)\s*upgrade\s*(,|$)/i.test(String(response.headers.connection)));
    if (response.upgrade || switches) this.parser?.stop();
    if (response.upgrade) return;

    if (!traits.keepAlive || switches) request.shouldKeepAlive = false;
    response.req = request;
    publish('response.finish', request, { response });
    response.on('end', () => this.onResponseRead(response));
    request.on('finish', () => { if (response.complete && request.shouldKeepAlive && !request.destroyed) this.release(response); });
    socket.on('timeout', this.listeners.timeout);
    if (request.aborted || !request.emit('response', response)) response._dump();
  }

  /** @param {Response} interim */
  inform({ statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders }) {
    if (statusCode === 100) this.request.emit('continue');
    this.request.emit('information', { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders });
  }

  /** @param {Uint8Array} chunk */
  onBody(chunk) {
    const { incoming } = this;
    if (incoming && !incoming._dumped && !incoming.push(chunk)) this.socket.pause();
  }

  /** @param {string[]} [rawTrailers] */
  onEnd(rawTrailers) {
    const { incoming, socket } = this;
    if (!incoming) return;
    this.incoming = null;
    endMessage(incoming, rawTrailers);
    if (!incoming.upgrade && socket.readable) socket.resume();
  }

  /**
   * Gives the socket to the listener for 'upgrade' or 'connect'.
   * @param {Response} response
   * @param {Bytes} rest what came after the head
   */
  handOver(response, rest) {
    const { request, socket } = this;
    this.onEnd();
    this.stopParsing();
    this.stopTimeouts();
    this.unlisten('drain');
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (request.listenerCount(event) === 0) {
      socket.destroy();
      return;
    }
    request.upgradeOrConnect = true;
    socket.emit('agentRemove');
    this.unlisten('close', 'error');
    socket._httpMessage = null;
    socket.readableFlowing = null; // the new owner loses nothing before it listens
    request.emit(event, response, socket, rest);
    emitClose(request);
  }

  /** @param {Response} response */
  onResponseRead(response) {
    const { request, socket } = this;
    request._ended = true;
    if (this.released) return;
    this.stopTimeouts();
    if (request.shouldKeepAlive) {
      if (request.writableFinished && !response.aborted) this.release(response);
    } else if (socket.writable) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    }
  }

  /**
   * Gives the socket back to the agent, once both messages are whole.
   * @param {Response} response
   */
  release(response) {
    const { request, socket } = this;
    if (this.released || request._closed) return;
    this.released = true;
    this.stopParsing();
    this.stopTimeouts();
    if (request.timeoutCb) socket.setTimeout?.(0);
    request.timeoutCb = null;
    this.unlisten('close', 'drain');
    // Neither message may destroy the socket from now on.
    request.destroyed = true;
    Reflect.set(response, 'socket', null);
    nextTick(() => {
      emitClose(request);
      this.unlisten('error');
      socket.emit('free');
    });
  }

  /** @param {unknown} error */
  onError(error) {
    if (this.released) return;
    this.fail(error);
    this.finishParsing();
  }

  onSocketEnd() {
    if (!this.request.res && !this.socket._hadError) this.fail(hangUp());
    this.finishParsing();
    this.socket.destroy();
  }

  onClose() {
    const { request } = this;
    if (request._closed) return;
    const response = request.res;
    request.destroyed = true;
    this.stopParsing();
    if (response && !response.complete) response.destroy(connectionReset('aborted'));
    else if (!response && !this.socket._hadError) this.fail(hangUp());
    emitClose(request);
  }
}

module.exports = { Exchange, publish, relayTimeout };
