/** Stands for the runtime's scope, which every callback inherits from the code that scheduled it. */
export interface Scope { readonly scope: never }

export function scope(): Scope;
/** Makes a scope current for the rest of the running callback. */
export function restore(scope: Scope): void;
export function stores(): ReadonlyMap<object, unknown> | undefined;
/** Makes current a scope like the present one, with other stores. */
export function setStores(stores: ReadonlyMap<object, unknown>): void;
