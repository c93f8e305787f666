import { FILE_FILTERS, FILTER_FIELDS } from '@lull/core/internal/contract';
import { Plus, X } from 'lucide-react';
import { useId } from 'react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import type { Bind } from '../../ui/form.tsx';
import { InlineInput, InlineSelect } from '../../ui/inline-fields.tsx';
import { FILTER_EXAMPLES } from './filter-draft.ts';
import type { FilterDraft, FilterField } from './filter-draft.ts';

/** A batch's limits on age and size, each as a sentence that is added on request. */
export function FilterFields({ bind }: { bind: Bind<FilterDraft> }): ReactNode {
  const id = useId();
  const { value: shown, onChange } = bind.filters;
  const unused = FILTER_FIELDS.filter((field) => !shown.includes(field));
  const [next] = unused;
  return (
    <fieldset aria-label="Age and size" className="flex min-w-0 flex-col gap-1.5">
      {shown.map((field, index) => {
        const { label } = FILE_FILTERS[field];
        const { error, ...typed } = bind[field];
        const offered = FILTER_FIELDS.filter((each) => each === field || unused.includes(each));
        return (
          <div key={index}>
            <div className="flex items-center gap-1.5">
              {index === 0 ? 'Take only files that are' : 'and that are'}
              <InlineSelect
                aria-label={`Limit ${index + 1}`}
                choices={Object.fromEntries(
                  offered.map((each) => [each, FILE_FILTERS[each].label.toLowerCase()]),
                )}
                value={field}
                onChange={(other) => onChange(shown.with(index, other as FilterField))}
              />
              <InlineInput
                aria-label={label}
                aria-invalid={error !== undefined}
                aria-describedby={error && id + field}
                placeholder={FILTER_EXAMPLES[field]}
                {...typed}
              />
              <IconButton
                icon={X}
                label={`Remove limit ${index + 1}`}
                className="ml-auto"
                onPress={() => onChange(shown.toSpliced(index, 1))}
              />
            </div>
            {error && (
              <p id={id + field} className="text-small text-danger">
                {error}
              </p>
            )}
          </div>
        );
      })}
      {next && (
        <div>
          <Button small icon={Plus} onPress={() => onChange([...shown, next])}>
            Limit by age or size
          </Button>
        </div>
      )}
    </fieldset>
  );
}
