export { exactDuration } from '@lull/core/internal/contract';
