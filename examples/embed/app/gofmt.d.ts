// main.go registers this module.
declare module 'gofmt' {
  /** Formats Go source. It rejects with the Go parser's error. */
  export default function gofmt(source: string): Promise<string>;
}
