import { ac } from './ac.ts';
import { battery } from './battery.ts';
import { check } from './check.ts';
import { free } from './free.ts';
import type { NeedKind, NeedProbes, NeedSyntax } from './kind.ts';
import { noProcess } from './no-process.ts';
import { online } from './online.ts';
import { path } from './path.ts';
import { unmetered } from './unmetered.ts';

/** Every kind of need, under its `type`, in the order that help and the form list them. */
const KINDS = { ac, battery, online, unmetered, path, free, 'no-process': noProcess, check };

/** A condition outside Lull that a job waits for. Equal needs have equal JSON, and share one probe. */
export type Need = Parameters<(typeof KINDS)[keyof typeof KINDS]['describe']>[0] & {
  /** It was given with `--while`, so it must hold during the run too. Parsing never sets it. */
  during?: true;
};

export const NEED_SYNTAXES = Object.values(KINDS).flatMap((kind): NeedSyntax<Need>[] => kind.syntaxes);

const kindOf = (need: Need): NeedKind<Need> => KINDS[need.type];

export const needToText = (need: Need): string => kindOf(need).toText(need);

/** In words that follow "Waiting for". */
export const describeNeed = (need: Need): string => kindOf(need).describe(need);

/** `problem` is why the probe could not tell, in which case nothing is known to have happened. */
export function describeLapse(need: Need, problem?: string): string {
  return problem === undefined
    ? kindOf(need).describeLapse(need)
    : `It needs ${describeNeed(need)}. ${problem}`;
}

export const onLapseOf = (need: Need): NeedKind<Need>['onLapse'] => kindOf(need).onLapse;

/** The same for a need that is still being written. */
export function onLapseOfSyntax(syntax: NeedSyntax<Need>): NeedKind<Need>['onLapse'] | undefined {
  return Object.values<NeedKind<Need>>(KINDS).find(({ syntaxes }) => syntaxes.includes(syntax))?.onLapse;
}

export const isNeedCostly = (need: Need): boolean => kindOf(need).isCostly(need);

export const isNeedMet = (need: Need, probes: NeedProbes): boolean | Promise<boolean> =>
  kindOf(need).probe(need, probes);
