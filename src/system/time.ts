const MINUTE = 60_000;

/** Whole minutes, rounded down, as the breakers count them. */
export const minutesSince = (time: number, now = Date.now()): number => Math.max(0, Math.floor((now - time) / MINUTE));

export function formatMinutes(minutes: number): string {
  if (minutes < 60) return `${minutes} min`;
  if (minutes >= 48 * 60) return `${Math.floor(minutes / (24 * 60))} days`;
  const hours = `${Math.floor(minutes / 60)} h`;
  return minutes % 60 === 0 || minutes >= 10 * 60 ? hours : `${hours} ${minutes % 60} min`;
}

export function formatAge(time: number, now = Date.now()): string {
  const minutes = minutesSince(time, now);
  return minutes === 0 ? 'just now' : `${formatMinutes(minutes)} ago`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  return milliseconds < 2 * MINUTE
    ? `${(milliseconds / 1000).toFixed(1)} s`
    : formatMinutes(Math.round(milliseconds / MINUTE));
}
