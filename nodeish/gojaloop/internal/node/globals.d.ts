// What the built-in files may use beyond the standard language. They reach Node's globals through
// require, since a script is free to replace those.

interface ErrorConstructor {
  captureStackTrace(target: object, above?: Function): void;
  stackTraceLimit: number;
}
