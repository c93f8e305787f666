/**
 * A stamp now ends with the file's inode, by which a moved file is found. The batches that were made from the starting
 * points keep a result under each file's name, so they must go on doing a file again when it moves.
 */
export const MOVED_FILES = `
  CREATE INDEX batch_files_by_stamp ON batch_files (batch_id, stamp);
  ALTER TABLE batches ADD COLUMN moved INTEGER NOT NULL DEFAULT 0;
  UPDATE batches SET spec = json_set(spec, '$.redoMoved', json('true'))
  WHERE instr(spec ->> '$.job.command', 'cp -pf {} "$HOME/Backups{}"')
     OR instr(spec ->> '$.job.command', '-- {name} > {}.sha256')
     OR instr(spec ->> '$.job.command', '< {name} > resized/{name}');`;
