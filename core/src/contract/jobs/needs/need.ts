import { ac } from './ac.ts';
import { check } from './check.ts';
import type { NeedKind, NeedProbes, NeedSyntax } from './kind.ts';
import { online } from './online.ts';
import { path } from './path.ts';

/** Every kind of need, under its `type`, in the order that help and the form list them. */
const KINDS = { ac, online, path, check };

/** A condition outside Lull that a job waits for. Equal needs have equal JSON, and share one probe. */
export type Need = Parameters<(typeof KINDS)[keyof typeof KINDS]['describe']>[0];

export const NEED_SYNTAXES = Object.values(KINDS).flatMap((kind): NeedSyntax<Need>[] => kind.syntaxes);

const kindOf = (need: Need): NeedKind<Need> => KINDS[need.type];

/** In words that follow "Waiting for". */
export const describeNeed = (need: Need): string => kindOf(need).describe(need);

export const isNeedCostly = (need: Need): boolean => kindOf(need).isCostly(need);

export const isNeedMet = (need: Need, probes: NeedProbes): boolean | Promise<boolean> =>
  kindOf(need).probe(need, probes);
