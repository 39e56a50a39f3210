import type { JournalEvent } from "../../api/schema";

/** Where the commit that an event merges came from, if it is a merge. */
export function laneOf(event: JournalEvent) {
  if (!event.merge) return undefined;
  return event.operation === "harvest" ? event.agent : { approve: "proposals", sync: "other-machines" }[event.operation];
}

/** A branch, and the rows of its newest and its oldest merge. */
export type Lane = { name: string; newest: number; oldest: number };

export function lanesOf(events: JournalEvent[]) {
  const lanes = new Map<string, Lane>();
  events.forEach((event, row) => {
    const name = laneOf(event);
    if (name) lanes.set(name, { name, newest: lanes.get(name)?.newest ?? row, oldest: row });
  });
  return [...lanes.values()].sort((a, b) => a.name.localeCompare(b.name));
}

const height = 52;
const onMain = 18; // how far down the row its commit is
const onLane = 44; // and the one that this merges
const xOf = (lane: number) => 10 + 14 * lane;

/** One row of the graph: main at the left, and beside it a lane for each branch. */
export function Rails({ lanes, row, rows, merges }: { lanes: Lane[]; row: number; rows: number; merges?: string }) {
  const main = xOf(0);
  return (
    <svg class="rails" width={xOf(lanes.length) + 8} height={height} aria-hidden>
      {lanes.map((lane, at) => {
        const x = xOf(at + 1);
        const lasts = lane.name !== "proposals"; // each of those is a branch of its own
        const from = row > lane.newest ? 0 : onLane;
        const to = row < lane.oldest ? height : onLane;
        return (
          <g key={lane.name} data-agent={lane.name}>
            {lasts && row <= lane.newest && <path class="idle" d={`M${x} 0V${row < lane.newest ? height : onLane}`} />}
            {lasts && lane.newest <= row && row <= lane.oldest && <path d={`M${x} ${from}V${to}`} />}
            {lane.name === merges && <path d={`M${x} ${onLane}C${x} ${onMain + 6} ${x - 4} ${onMain} ${main} ${onMain}`} />}
            {lane.name === merges && <circle cx={x} cy={onLane} r={3} />}
          </g>
        );
      })}
      <path d={`M${main} ${row === 0 ? onMain : 0}V${row === rows - 1 ? onMain : height}`} />
      <circle cx={main} cy={onMain} r={4} class={merges && "merge"} />
    </svg>
  );
}
