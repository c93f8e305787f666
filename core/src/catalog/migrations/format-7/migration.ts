export const FORMAT_7 = [].join('\n');
