import type { ReactNode } from 'react';
import { Section } from '../../ui/layout.tsx';
import { WeekControls } from './week-controls.tsx';
import { WeekPicture } from './week-picture.tsx';

export function WeekSection(): ReactNode {
  return (
    <Section title="This machine's week">
      <div className="flex flex-col gap-2">
        <WeekPicture />
        <WeekControls />
      </div>
    </Section>
  );
}
