export { Backend } from '@lull/core/internal/host';
