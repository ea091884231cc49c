/** What one run measured, by name. Units are in the names. */
export type Figures = Record<string, number>;

/** By nearest rank. */
export function percentile(values: number[], fraction: number): number {
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(fraction * values.length) - 1)] ?? NaN;
}

export function median(values: number[]): number {
  if (values.some(Number.isNaN)) return NaN;
  const negated = values.map((value) => -value);
  return (percentile(values, 0.5) - percentile(negated, 0.5)) / 2;
}

export function format(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return '';
  return value.toLocaleString('en-US', { maximumFractionDigits: Math.abs(value) < 100 ? 1 : 0 });
}

export function formatAll(figures: Figures): string {
  return Object.entries(figures)
    .map(([name, value]) => `${name} ${format(value)}`)
    .join(', ');
}
