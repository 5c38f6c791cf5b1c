import { useSyncExternalStore } from 'react';
import type { Layout } from './navigation';

/** Below this, five columns leave too little room for a title. */
const wide = window.matchMedia('(min-width: 800px)');

function subscribe(listener: () => void) {
  wide.addEventListener('change', listener);
  return () => wide.removeEventListener('change', listener);
}

export const currentLayout = (): Layout => (wide.matches ? 'wide' : 'stacked');

export const useLayout = (): Layout => useSyncExternalStore(subscribe, currentLayout);
