import { createSharedState } from './shared-state.ts';

export const latestToast = createSharedState<{ text: string; isError: boolean } | null>(null);

/** An error belongs to the view in which it arose. Over another screen or a dialog it would only cover things. */
export function dismissErrorToast(): void {
  if (latestToast.get()?.isError) latestToast.set(null);
}
