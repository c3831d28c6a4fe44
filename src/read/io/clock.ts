const CLOCK = /^(\d{4}|\d\d)[-/](\d\d)[-/](\d\d)[T ](\d\d):(\d\d):(\d\d)(?:[.,](\d{3}))?/;

/**
 * Reads a leading `2024-05-01 12:00:00,123` or `24/05/01 12:00:00` as if it were UTC. A zone is ignored, because a
 * syslog has none and a GC log's times must line up with it.
 */
export function clockMs(text: string): number | null {
  const match = CLOCK.exec(text);
  if (!match) return null;
  const field = (index: number): number => Number(match[index] ?? 0);
  const year = field(1) < 100 ? 2000 + field(1) : field(1);
  return Date.UTC(year, field(2) - 1, field(3), field(4), field(5), field(6), field(7));
}
