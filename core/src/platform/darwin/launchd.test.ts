import * as fc from 'fast-check';
import { expect } from 'vitest';
import { awkward, holds } from '../../../test/properties.ts';
import { readService } from '../base/service-manager.ts';
import { launchd } from './launchd.ts';

holds(
  "a service's file records what it starts",
  200,
  fc.record({ command: fc.array(awkward), home: awkward }),
  (service) => {
    expect(readService(launchd.render(service))).toEqual(service);
  },
);
