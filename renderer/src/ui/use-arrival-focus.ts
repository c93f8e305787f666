import { useEffect, useEffectEvent } from 'react';

/**
 * A command leaves the focus on its screen, from where a list can be many stops away. When `isWanted` turns true and
 * the focus is still there, `focus` moves it on.
 */
export function useArrivalFocus(isWanted: boolean, focus: (screen: Element) => void): void {
  const move = useEffectEvent(focus);
  useEffect(() => {
    // The command focuses the screen only after it has been rendered.
    const frame = requestAnimationFrame(() => {
      const { activeElement: screen } = document;
      if (isWanted && screen?.matches('main')) move(screen);
    });
    return () => cancelAnimationFrame(frame);
  }, [isWanted]);
}
