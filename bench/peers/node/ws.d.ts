// The part of npm's ws that websocket.js uses.
declare module 'ws' {
  interface WebSocket {
    on(event: 'error', listener: (error: Error) => void): this;
    on(event: 'message', listener: (data: Buffer, binary: boolean) => void): this;
    send(data: Buffer, options: { binary: boolean }): void;
  }

  class WebSocketServer {
    constructor(options: { host: string; port: number; backlog: number; clientTracking: boolean }, listening: () => void);
    clients: Set<WebSocket>;
    address(): { port: number };
    on(event: 'connection', listener: (socket: WebSocket) => void): this;
  }
}
