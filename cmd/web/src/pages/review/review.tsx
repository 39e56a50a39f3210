import { CircleCheck } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useCall } from "../../api/hooks";
import type { WebWaiting } from "../../api/schema";
import { capital, count } from "../../ui/format";
import { useKeys } from "../../ui/keys";
import { Page, Pane } from "../../ui/page";
import { Empty, Loaded } from "../../ui/parts";
import { Candidate, Conflict, Imported, Proposal } from "./cards";

const kinds = {
  conflicts: "When two notes cannot both hold, they wait here for your ruling.",
  proposals: "What an agent or the assistant wants to change waits here as a diff.",
  candidates: "Passages of sessions that may deserve a note appear here after a harvest.",
  inbox: 'Notes from "git docmancer import" wait here, and are not recalled until you file them.',
};
type Kind = keyof typeof kinds;
const order = Object.keys(kinds) as Kind[];

export function Review({ parts: [chosen] }: { parts: string[] }) {
  const query = useCall("review/list", {});
  const counts = query.data?.counts;
  const first = useRef<Kind>(); // it stays, so that a key never settles another kind than was in view
  first.current ??= counts && (order.find((kind) => counts[kind] > 0) ?? "conflicts");
  const kind = order.find((kind) => kind === chosen) ?? first.current ?? "conflicts";
  const tabs = order.map((name) => ({ href: `/review/${name}`, name: capital(name), isCurrent: name === kind, count: counts?.[name] }));
  return (
    <Page title="Review" tabs={tabs}>
      <Pane label={capital(kind)} key={kind}>
        <div class="column wide">
          <Loaded query={query}>{(waiting) => <Queue kind={kind} waiting={waiting} />}</Loaded>
        </div>
      </Pane>
    </Page>
  );
}

type Entry = { id: string; card: (isCurrent: boolean) => ComponentChildren };

function entriesOf(kind: Kind, waiting: WebWaiting): Entry[] {
  switch (kind) {
    case "conflicts":
      return waiting.conflicts.map((of) => ({
        id: of.sides.map((side) => side.address).join(),
        card: (is) => <Conflict of={of} isCurrent={is} />,
      }));
    case "proposals":
      return waiting.proposals.map((of) => ({ id: of.id, card: (is) => <Proposal of={of} isCurrent={is} /> }));
    case "candidates":
      return waiting.candidates.map((of) => ({ id: of.id, card: (is) => <Candidate of={of} isCurrent={is} /> }));
    case "inbox":
      return waiting.inbox.map((of) => ({ id: of.address, card: (is) => <Imported of={of} isCurrent={is} /> }));
  }
}

function Queue({ kind, waiting }: { kind: Kind; waiting: WebWaiting }) {
  const entries = entriesOf(kind, waiting);
  // The mark stays on its entry when others arrive, and passes to the next when that one is settled.
  const [mark, setMark] = useState({ id: "", at: 0 });
  const found = entries.findIndex((entry) => entry.id === mark.id);
  const at = found >= 0 ? found : Math.min(mark.at, entries.length - 1);
  const id = entries[at]?.id ?? "";
  useEffect(() => setMark({ id, at: Math.max(at, 0) }), [id, at]);
  const list = useRef<HTMLOListElement>(null);
  function go(to: number) {
    const entry = entries[to];
    if (entry) setMark({ id: entry.id, at: to });
    list.current?.children[to]?.scrollIntoView({ block: "nearest" });
  }
  useKeys({ j: () => go(at + 1), k: () => go(at - 1) });
  if (entries.length === 0) {
    return (
      <Empty icon={CircleCheck} title="Nothing to settle">
        <p>{kinds[kind]}</p>
      </Empty>
    );
  }
  const rest = waiting.counts[kind] - entries.length;
  return (
    <>
      <ol class="queue" ref={list}>
        {entries.map((entry, index) => (
          <li
            key={entry.id}
            class="card padded stack"
            aria-current={index === at || undefined}
            onPointerDown={() => setMark({ id: entry.id, at: index })}
          >
            {entry.card(index === at)}
          </li>
        ))}
      </ol>
      {rest > 0 && <p class="muted">{count(rest, "more follows", "more follow")} as you settle these.</p>}
    </>
  );
}
