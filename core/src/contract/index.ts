export type * from './bridge.ts';
export * from './duration.ts';
export * from './engine-models.ts';
export * from './errors.ts';
export * from './job-models.ts';
export * from './job-spec.ts';
export * from './methods.ts';
export * from './time.ts';
export * from './wording.ts';
