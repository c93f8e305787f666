import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { chosenDamage } from './damage.ts';

export function RepairButton({ damage }: { damage: string }): ReactNode {
  return (
    <Button small onPress={() => chosenDamage.set(damage)}>
      Restore or start afresh…
    </Button>
  );
}
