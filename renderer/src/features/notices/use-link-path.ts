import { CONSOLE_PATH_KEY, tryOr } from '@lull/core/internal/contract';
import { useEffect } from 'react';
import { useRead } from '../../data/calls.ts';
import { desktop } from '../../data/connection.ts';

/** Lets the links in alerts find this console. The path holds the token, so it is kept only while alerts have links. */
export function useLinkPath(): void {
  const link = useRead('notices.settings', {}, { enabled: !desktop }).data?.link;
  useEffect(() => {
    if (desktop || link === undefined) return;
    // A browser that blocks site data throws.
    tryOr(() => {
      if (link) localStorage.setItem(CONSOLE_PATH_KEY, location.pathname);
      else localStorage.removeItem(CONSOLE_PATH_KEY);
    }, undefined);
  }, [link]);
}
