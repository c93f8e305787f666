import type { Theme } from '@lull/core/internal/contract';
import { desktop } from '../../data/connection.ts';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';

const KEY = 'theme';

const current = createSharedState<Theme>('system');

function show(theme: Theme): void {
  current.set(theme);
  document.documentElement.dataset.theme = theme;
  document.documentElement.style.colorScheme = theme === 'system' ? '' : theme;
  void desktop?.setTheme(theme);
}

function showStored(): void {
  try {
    const stored = localStorage.getItem(KEY);
    show(stored === 'light' || stored === 'dark' ? stored : 'system');
  } catch {
    // A browser that blocks site data has stored nothing.
  }
}

/** Shows the theme that was last chosen, and follows a choice made in another tab. */
export function restoreTheme(): void {
  showStored();
  window.addEventListener('storage', showStored);
}

export function chooseTheme(theme: Theme): void {
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // The choice then lasts as long as the page.
  }
  show(theme);
}

export function useTheme(): Theme {
  return useSharedState(current);
}
