export function isWindows(): boolean;
