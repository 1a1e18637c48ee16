/** The milliseconds that a reply's `Retry-After` asks for. The header is a number of seconds, or a date. */
export function retryAfterOf(headers: Headers): number | undefined {
  const header = headers.get("retry-after") ?? "";
  if (/^\d+(?:\.\d+)?$/.test(header)) return 1000 * Number(header);
  const time = header.endsWith("GMT") ? Date.parse(header) : NaN;
  return Number.isNaN(time) ? undefined : Math.max(0, time - Date.now());
}
