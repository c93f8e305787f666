import { FeatureRuntime, type Feature, type FeatureRuntimeOptions } from '../features/feature.ts';
import type { Policy } from '../queue/context.ts';

/** Builds an engine from its features: for a host, a drain, a single call or the library. Nothing is started. */
export function compose<Owner>(
  features: readonly Feature<Owner>[],
  options: FeatureRuntimeOptions<Owner>,
): FeatureRuntime<Owner> {
  const policies: Policy[] = [];
  const runtime = new FeatureRuntime(features, options, policies);
  policies.push(...features.flatMap((feature) => feature.setUp?.(runtime) ?? []));
  return runtime;
}
