let last: Element | null = null;

/** What had the focus before any menu or dialog took it. */
export const lastFocusOnPage = (): Element | null => last;

/** An effect. */
export function followPageFocus(): () => void {
  const note = ({ target }: FocusEvent): void => {
    if (target instanceof Element && !target.closest('[role$=dialog], [role=menu]')) last = target;
  };
  document.addEventListener('focusin', note);
  return () => document.removeEventListener('focusin', note);
}
