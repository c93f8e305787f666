/** `{ext}` and `{reldir}` were text when these batches were stored, and must stay so. */
export const EARLIER_PLACEHOLDERS = `
  UPDATE batches SET spec = json_set(spec, '$.earlierPlaceholders', json('true'))
  WHERE instr(spec -> 'job', '{ext}') OR instr(spec -> 'job', '{reldir}');`;
