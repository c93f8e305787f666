import { HOUR } from '@lull/core/internal/contract';
import type { Activity } from '@lull/core/internal/contract';
import {
  CircleDot,
  CircleHelp,
  CirclePause,
  CirclePlay,
  Coffee,
  Moon,
  Pause,
  StepForward,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { Look } from '../../ui/mark.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';

const LOOKS: Record<Exclude<Activity['type'], 'off'>, Look> = {
  resting: { icon: CircleDot, tone: 'muted' },
  running: { icon: CirclePlay, tone: 'active' },
  waiting: { icon: Moon, tone: 'muted' },
  paused: { icon: CirclePause, tone: 'warning' },
  unknown: { icon: CircleHelp, tone: 'warning' },
};

export function ActivityStatus(): ReactNode {
  const activity = useRead('activity', {});
  if (!activity.isSuccess) return null;
  const { type, text, keepingAwake, keepAwakeRefusal } = activity.data;
  if (type === 'off') return null;
  return (
    <>
      <span title={text} className="min-w-0">
        <Mark {...LOOKS[type]} label={text} />
      </span>
      {keepAwakeRefusal ? (
        <span title={keepAwakeRefusal} className="min-w-0">
          <Mark icon={Coffee} tone="warning" label="The machine may still sleep" />
        </span>
      ) : (
        keepingAwake && <Mark icon={Coffee} tone="muted" label="Keeping the machine awake" />
      )}
    </>
  );
}

export function PauseEverything(): ReactNode {
  const activity = useRead('activity', {});
  const pause = useToastedAction('activity.pause');
  const resume = useToastedAction('activity.resume');
  if (!activity.isSuccess || activity.data.type === 'off') return null;
  const paused = activity.data.pausedUntil !== null;
  return (
    <Button
      small
      variant="quiet"
      icon={paused ? StepForward : Pause}
      className="-mx-2"
      onPress={() => (paused ? resume.mutate({}) : pause.mutate({ forMs: HOUR }))}
    >
      {paused ? 'Resume' : 'Pause for an hour'}
    </Button>
  );
}
