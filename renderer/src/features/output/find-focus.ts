import { setFields } from '../../data/address.ts';

let isWanted = false;

function focus(field: HTMLInputElement): void {
  field.focus();
  field.select();
}

/**
 * Moves the focus to Find, if it is in the inspector or in an output. False if it is elsewhere, or if the inspector
 * shows that there is no output.
 */
export function focusFind(): boolean {
  const panel = document.activeElement?.closest('aside, [data-output]');
  const field = panel?.querySelector<HTMLInputElement>('[data-find]');
  if (field) focus(field);
  else if (panel?.matches('aside') && !panel.querySelector('[data-output=none]')) {
    // The field comes with the Output tab, once that has loaded. By then the user may have moved on.
    isWanted = true;
    const forget = (): void => void (isWanted = false);
    for (const type of ['keydown', 'pointerdown'])
      addEventListener(type, forget, { once: true, capture: true });
    setFields({ tab: undefined });
  } else return false;
  return true;
}

export function takeWantedFocus(field: HTMLInputElement | null): void {
  if (!field || !isWanted) return;
  isWanted = false;
  focus(field);
}
