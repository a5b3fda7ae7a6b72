export function errorNumbers(): Record<string, number>;
export function signalNumbers(): Record<string, number | undefined>;
export function type(): string;
export function parallelism(): number;

// These need the Environment permission.
export function hostname(): string;
export function uname(): [release: string, version: string, machine: string];
export function uptime(): number;
export function memory(): [free: number, total: number];
export function loadAverage(): [number, number, number];
export function cpus(): Array<[model: string, megahertz: number, user: number, nice: number, system: number, idle: number, irq: number]>;
export function addresses(): Array<[name: string, address: string, netmask: string, bits: number, mac: string, internal: boolean, scope: number]>;
export function user(): [uid: number, gid: number, name: string, home: string, shell: string];
export function priority(pid: number): number;

/** Needs the Signals permission. */
export function setPriority(pid: number, priority: number): void;
