import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { useChange } from "../../api/hooks";
import type { JournalProposal, OpsConflict, RecallItem, SessionsCandidate } from "../../api/schema";
import { Dialog, PlanDialog } from "../../ui/dialog";
import { Diff } from "../../ui/diff";
import { joined, routeOf } from "../../ui/format";
import { useKeys } from "../../ui/keys";
import { Markdown } from "../../ui/markdown";
import { Age, Agent, Button, bound, Problem, Tag } from "../../ui/parts";
import { toast } from "../../ui/toast";
import { Source } from "../memory/note";

type Card<T> = { of: T; isCurrent: boolean };
type Verdict = { key: string; name: string; act: () => void };

/** The ways to settle an entry. Their keys work on the current one. */
function Verdicts({ of, isCurrent, outcome }: Card<Verdict[]> & { outcome: { isPending: boolean; error: Error | null } }) {
  useKeys(isCurrent && !outcome.isPending ? Object.fromEntries(of.map(({ key, act }) => [key, act])) : {});
  return (
    <>
      <Problem error={outcome.error} />
      <div class="actions">
        {of.map(({ key, name, act }) => (
          <Button key={key} hotkey={key} disabled={outcome.isPending} onClick={act}>
            {name}
          </Button>
        ))}
      </div>
    </>
  );
}

type WordingProps = {
  title: string;
  initial: string;
  save: (text: string) => void;
  close: () => void;
  outcome: { isPending: boolean; error: Error | null };
};

function Wording({ initial, save, ...dialog }: WordingProps) {
  const [text, setText] = useState(initial);
  return (
    <Dialog {...dialog} verb="Save" act={!!text.trim() && (() => save(text))}>
      <textarea aria-label="Text" rows={5} {...bound(text, setText)} />
    </Dialog>
  );
}

const conflictNames: Record<string, string> = {
  value: "Another value",
  version: "Another version",
  negation: "Yes and no",
  order: "Another order",
};

export function Conflict({ of: { kind, sides }, isCurrent }: Card<OpsConflict>) {
  const resolve = useChange("review/resolve", (note) => toast(`Kept: ${note.title}`));
  const [wording, setWording] = useState(false);
  const notes = sides.map(({ address, content_hash }) => ({ name: address, content_hash }));
  const verdicts = [
    { key: "1", name: "Keep the first", act: () => resolve.mutate({ notes }) },
    { key: "2", name: "Keep the second", act: () => resolve.mutate({ notes: notes.toReversed() }) },
    { key: "b", name: "Both hold", act: () => resolve.mutate({ notes, both: true }) },
    { key: "e", name: "Neither…", act: () => setWording(true) },
  ];
  return (
    <>
      <header>
        <h2>{conflictNames[kind] ?? "Changed on both sides"}</h2>
        <span class="muted small">{sides[0].project ?? "global"}</span>
      </header>
      <div class="sides">
        {sides.map((side) => (
          <div key={side.address} class="stack">
            <Markdown text={side.says} />
            <p class="tags small">
              {side.provenance[0] ? <Source of={side.provenance[0]} /> : "Yours"}
              <Age time={side.recorded_at} />
              <Link href={routeOf(side.address)}>Open</Link>
            </p>
          </div>
        ))}
      </div>
      <Verdicts of={verdicts} isCurrent={isCurrent} outcome={resolve} />
      {wording && (
        <Wording
          title="What holds instead?"
          initial={sides[1].says}
          outcome={resolve}
          save={(truth) => resolve.mutate({ notes, truth })}
          close={() => setWording(false)}
        />
      )}
    </>
  );
}

export function Proposal({ of, isCurrent }: Card<JournalProposal>) {
  const judge = useChange("review/judge", (verdict) => toast(verdict.approved ? "Approved" : "Rejected"));
  const verdicts = [
    { key: "a", name: "Approve", act: () => judge.mutate({ id: of.id, approve: true }) },
    { key: "x", name: "Reject", act: () => judge.mutate({ id: of.id, approve: false }) },
  ];
  return (
    <>
      <header>
        <h2>{of.subject}</h2>
        {of.conflict && <Tag tone="warn">its note has changed since</Tag>}
        {of.agent && <Agent id={of.agent} />}
        <Age time={of.timestamp} />
      </header>
      {of.reason && <p class="muted">{of.reason}</p>}
      <Diff text={of.diff} />
      <Verdicts of={verdicts} isCurrent={isCurrent} outcome={judge} />
    </>
  );
}

export function Candidate({ of, isCurrent }: Card<SessionsCandidate>) {
  const settle = useChange("review/candidate", (_, { approve }) => toast(approve ? "Kept as a note" : "Dismissed"));
  const [wording, setWording] = useState(false);
  const accept = (text?: string) => settle.mutate({ id: of.id, approve: true, text });
  const verdicts = [
    { key: "a", name: "Keep", act: () => accept() },
    { key: "e", name: "Reword…", act: () => setWording(true) },
    { key: "x", name: "Dismiss", act: () => settle.mutate({ id: of.id, approve: false }) },
  ];
  return (
    <>
      <Markdown text={of.excerpt} breaks />
      <p class="tags small">
        {of.provenance[0] && <Source of={of.provenance[0]} />}
        <Age time={of.recorded_at} />
        <span class="muted">{joined(of.project, ...of.reasons)}</span>
      </p>
      <Verdicts of={verdicts} isCurrent={isCurrent} outcome={settle} />
      {wording && (
        <Wording title="Keep it in your words" initial={of.excerpt} outcome={settle} save={accept} close={() => setWording(false)} />
      )}
    </>
  );
}

export function Imported({ of, isCurrent }: Card<RecallItem>) {
  const move = useChange("notes/move", (note) => toast(`Filed as ${note.path}`));
  const [forgetting, setForgetting] = useState(false);
  const named = { name: of.address };
  const verdicts = [
    { key: "a", name: "File it", act: () => move.mutate({ ...named, path: "" }) },
    { key: "x", name: "Forget…", act: () => setForgetting(true) },
  ];
  return (
    <>
      <header>
        <h2>
          <Link href={routeOf(of.address)}>{of.title}</Link>
        </h2>
        <span class="muted small">{of.sources?.[0]}</span>
      </header>
      <Markdown text={of.excerpt} />
      <Verdicts of={verdicts} isCurrent={isCurrent} outcome={move} />
      {forgetting && (
        <PlanDialog title="Forget this note" verb="Forget" isRisky name="notes/forget" args={named} close={() => setForgetting(false)} />
      )}
    </>
  );
}
