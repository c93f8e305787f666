import { remember } from '../../ui/remembered.ts';

export const commandDialog = remember<'palette' | 'shortcuts' | null>(null);
