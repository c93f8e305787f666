import type { Starter } from '@lull/core/internal/contract';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Label, RadioButton, RadioField, RadioGroup } from 'react-aria-components';
import { useRead } from '../../data/calls.ts';
import { ErrorNote } from '../../ui/states.tsx';
import { Warnings } from '../../ui/warnings.tsx';

const OWN = 'own command';
const CHOICE =
  'relative flex h-7 items-center gap-1.5 rounded-md border border-edge px-2.5 font-medium outline-active select-none hover:bg-hover data-focus-visible:outline-2 data-selected:border-active data-selected:bg-selected';

interface Props {
  /** The starting point's id, or blank for "My own command". */
  chosen: string;
  onChoose: (starter: Starter | undefined) => void;
}

export function StarterChoice({ chosen, onChoose }: Props): ReactNode {
  const query = useRead('batches.starters', {}, { forget: true });
  const starters = query.data ?? [];
  const starter = starters.find(({ id }) => id === chosen);
  return (
    <div className="flex flex-col gap-1.5">
      <RadioGroup
        orientation="horizontal"
        value={chosen || OWN}
        onChange={(value) => onChoose(starters.find(({ id }) => id === value))}
        className="flex flex-col gap-1"
      >
        <Label className="text-small font-medium">What to do</Label>
        <div className="flex flex-wrap gap-1.5">
          {starters.map(({ id, title, missing }) => (
            <RadioField key={id} value={id}>
              <RadioButton className={CHOICE}>
                {title}
                {missing && (
                  <TriangleAlert role="img" aria-label="Its program is missing" className="text-warning" />
                )}
              </RadioButton>
            </RadioField>
          ))}
          <RadioField value={OWN}>
            <RadioButton className={CHOICE}>My own command</RadioButton>
          </RadioField>
        </div>
      </RadioGroup>
      {query.error && <ErrorNote error={query.error} />}
      {starter && <p className="text-muted">{starter.description}</p>}
      {starter?.missing && <Warnings warnings={[starter.missing]} />}
    </div>
  );
}
