export const FORMAT_6 = [].join('\n');
