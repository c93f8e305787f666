import { countActions } from '../data/connection.ts';

const controlAt = ({ target }: MouseEvent): Element | null =>
  target instanceof Element ? target.closest('button, a, label, [role]') : null;

/**
 * Drops the second click of a double click if the first has started an action, or if something else is under the
 * pointer by then: a button that took the first one's place, a dialog, or what a closed dialog had covered.
 * A button that only steps through something can still be clicked as fast as one likes.
 */
export function guardAgainstDoubleClicks(): void {
  let first: { control: Element | null; actions: number } | undefined;

  function onClick(event: MouseEvent): void {
    // The keyboard's clicks, and those that a script makes, have no count.
    if (event.detail === 0) return;
    if (event.detail === 1) first = { control: controlAt(event), actions: countActions() };
    if (!first || (first.control === controlAt(event) && first.actions === countActions())) return;
    event.preventDefault();
    event.stopPropagation();
    // React Aria makes a click of its own for a press that gets none.
    event.target?.dispatchEvent(new PointerEvent('pointercancel', { bubbles: true }));
  }

  window.addEventListener('click', onClick, true);
}
