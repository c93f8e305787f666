const valid = (json: string): string => `iif(json_valid(${json}), ${json}, 'null')`;

const listedIn = (table: string, json: string): string => `
  SELECT fact.value AS path FROM ${table}, json_tree(${valid(json)}) AS fact
  WHERE fact.type = 'text' AND fact.path LIKE '%.mountPoints'`;

/** Gathers the mount points that schedules, workflows, batches and waiting jobs each knew for themselves. */
export const MOUNT_POINTS = `
  INSERT INTO settings SELECT 'mountPoints', json_group_array(path) FROM (
    ${listedIn('schedules', 'disk_facts')}
    UNION ${listedIn('schedules', `${valid('job')} ->> 'payload'`)}
    UNION ${listedIn('workflows', 'definition')}
    UNION SELECT need.value ->> 'path'
    FROM (SELECT gate FROM lanes UNION SELECT gate FROM jobs WHERE batch IS NOT NULL), json_each(${valid('gate')}, '$.needs') AS need
    WHERE need.value ->> 'mounted')
  HAVING count(*) > 0;`;
