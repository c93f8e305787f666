export { formatMoment, formatPeriod, formatTick } from '@lull/core/internal/contract';
