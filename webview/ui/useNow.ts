import { useSyncExternalStore } from 'react';

const MINUTE = 60_000;

const listeners = new Set<() => void>();
let now = Date.now();
let timer: number | undefined;

function tick() {
  window.clearTimeout(timer);
  if (listeners.size === 0 || document.hidden) return;
  now = Date.now();
  timer = window.setTimeout(tick, MINUTE);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  if (listeners.size === 1) tick();
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) window.clearTimeout(timer);
  };
}

document.addEventListener('visibilitychange', tick);

/** The time, at most a minute old. One timer serves every caller, and none runs while nobody can see it. */
export const useNow = (): number => useSyncExternalStore(subscribe, () => now);
