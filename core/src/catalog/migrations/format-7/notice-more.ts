// An earlier notice has the number only in the last line of its body, which counts all items after the first four.
export const NOTICE_MORE = `
  -- How many items the notice had besides those that it lists.
  ALTER TABLE notices ADD COLUMN more INTEGER NOT NULL DEFAULT 0 CHECK (more >= 0);
  UPDATE notices
  SET more = max(0, 4 - 20 + CAST(replace(substr(body, length(rtrim(body, replace(body, char(10), ''))) + 5), ',', '') AS INTEGER))
  WHERE json_valid(items) AND json_array_length(items) = 20;`;
