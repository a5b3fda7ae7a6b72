/** Stands for a Go object. */
export interface NativeCollator { readonly nativeCollator: never }

/** Undefined for what is no language tag. */
export function canonicalLocale(tag: string): string | undefined;
export function segmentEnds(text: string, granularity: string): number[];
/** Digits count as letters. */
export function hasLetters(text: string): boolean;
export function newCollator(locale: string, numeric: boolean, ignoresCase: boolean, ignoresAccents: boolean): NativeCollator;
export function collate(collator: NativeCollator, a: string, b: string): number;
/** whole and fraction are the digits before and after the point. */
export function pluralForm(locale: string, isOrdinal: boolean, whole: string, fraction: string): string;
/** How the locale writes -1234567890.5, or as many per cent. */
export function numberSample(locale: string, isPercent: boolean): string;
export function currencyFacts(locale: string, code: string): [symbol: string, narrowSymbol: string, fractionDigits: number] | undefined;

/** Stands for a Go object. */
export interface Zone { readonly zone: never }

/** Empty if the system does not tell. */
export function localZoneName(): string;
export function findZone(name: string): Zone | undefined;
export function zoneAt(zone: Zone, time: number): [secondsEast: number, abbreviation: string];
