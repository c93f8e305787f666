import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Input, Page, TimelineLane } from '../../contract/index.ts';
import { toPage } from '../paging.ts';
import type { ScheduleContext } from '../schedules/context.ts';
import { matchSchedules } from '../schedules/listing.ts';
import { selectSchedules } from '../schedules/store.ts';
import { readLane, type View } from './timeline.ts';

type Wanted = Pick<Input<'timeline'>, 'search' | 'problems' | 'cursor'> & { limit: number };

const hasProblem = ({ note }: TimelineLane): boolean => note !== null && note.tone !== 'plain';

/** A page of lanes. It yields after each one, because it may read every schedule to fill the page. */
export async function findLanes(
  context: ScheduleContext,
  view: View,
  { search, problems, cursor = 0, limit }: Wanted,
): Promise<Page<TimelineLane>> {
  const lanes: TimelineLane[] = [];
  for (const { id } of matchSchedules(context, { search }).items) {
    // It may have been removed since an earlier turn.
    const [row] = id > cursor ? selectSchedules(context, 'id = ?', id) : [];
    if (!row) continue;
    const lane = readLane(context, row, view);
    if (!problems || hasProblem(lane)) lanes.push(lane);
    if (lanes.length > limit) break;
    await nextTurn();
  }
  return toPage(lanes, limit);
}
