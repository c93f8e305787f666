import { useEffect, useState } from 'react';
import { useAddressField } from '../../navigation/address-field.ts';
import { NOTHING, SELECTION_FIELD } from './selection.ts';
import type { Selection } from './selection.ts';

/** The selection in the address. It is cleared when `listKey` changes: under another filter it would mean other jobs. */
export function useSelection(listKey: string): [Selection, (selection: Selection) => void] {
  const [selection, select] = useAddressField(SELECTION_FIELD);
  const [madeIn, setMadeIn] = useState(listKey);
  useEffect(() => {
    if (madeIn === listKey) return;
    select(NOTHING);
    // oxlint-disable-next-line react/set-state-in-effect -- it must follow the change of the address
    setMadeIn(listKey);
  }, [madeIn, listKey, select]);
  return [madeIn === listKey ? selection : NOTHING, select];
}
