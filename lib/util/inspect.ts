export function inspect(value: unknown, _options?: object): string {
  if (value instanceof Error) return value.stack ?? String(value);
  return typeof value === 'object' || typeof value === 'string' ? JSON.stringify(value) : String(value);
}
