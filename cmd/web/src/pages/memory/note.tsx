import { Bell, BellOff, FolderInput, Pencil, Split, Trash2, TriangleAlert, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { Link, useLocation } from "wouter-preact";
import { useCall, useChange } from "../../api/hooks";
import type { TreeProvenance, WebLabelled } from "../../api/schema";
import { Dialog, PlanDialog } from "../../ui/dialog";
import { joined, routeOf, unmarked } from "../../ui/format";
import { useKeys } from "../../ui/keys";
import { Markdown } from "../../ui/markdown";
import { Menu } from "../../ui/menu";
import { Age, Agent, Button, bound, Copyable, Facts, Field, Loaded, Options, Section, Tag, Tick } from "../../ui/parts";
import type { useDraft } from "../../ui/store";
import { toast, toastError } from "../../ui/toast";
import { type Draft, draftOf, EditNote } from "./editor";

export function Note({ note, drafting: [draft, setDraft] }: { note: WebLabelled; drafting: ReturnType<typeof useDraft<Draft>> }) {
  const [, navigate] = useLocation();
  const [asking, ask] = useState<"move" | "promote" | "forget">();
  const mute = useChange("notes/mute", undefined, toastError);
  const name = note.address;
  const isTeam = note.scope === "team";
  const named = { name, scope: isTeam ? "team" : undefined, content_hash: note.content_hash };
  const close = () => ask(undefined);
  useKeys({ e: !draft && (() => setDraft(draftOf(note))) });
  if (draft) return <EditNote note={note} draft={draft} setDraft={setDraft} />;

  const text = note.body?.replace(/^# .*/, "").trim() ?? "";
  const codes = (texts?: string[]) => !!texts?.length && texts.map((text) => <code key={text}>{text}</code>);
  return (
    <article class="column">
      <header class="heading">
        <h2>{note.title}</h2>
        <Button icon={Pencil} hotkey="e" onClick={() => setDraft(draftOf(note))}>
          Edit
        </Button>
        <Menu
          label="More actions"
          choices={[
            { name: "Move…", icon: FolderInput, act: () => ask("move") },
            !isTeam && { name: "Promote to the team…", icon: Users, act: () => ask("promote") },
            {
              name: note.muted ? "Unmute" : "Mute",
              icon: note.muted ? Bell : BellOff,
              act: () => mute.mutate({ name, muted: !note.muted }),
            },
            { name: "Forget…", icon: Trash2, act: () => ask("forget") },
          ]}
        />
      </header>
      <p class="tags">
        {[note.type, note.project ?? note.scope, note.reviewed && "reviewed", ...note.labels].map(
          (label) => label && <Tag key={label}>{label}</Tag>,
        )}
        <Age time={note.recorded_at} />
      </p>
      {!!note.conflicts?.length && (
        <p class="notice warn">
          <Split aria-hidden />
          <span>
            Another note disputes this one. <Link href="/review/conflicts">Settle it</Link>
          </span>
        </p>
      )}
      {note.stale?.map((cause) => (
        <p key={cause} class="notice warn">
          <TriangleAlert aria-hidden /> {cause}
        </p>
      ))}
      {unmarked(text).replace(/\.$/, "") !== note.title && <Markdown text={text} />}
      <Facts
        of={{
          Sources: note.provenance.length > 0 ? note.provenance.map((source, at) => <Source key={at} of={source} />) : !isTeam && "You",
          Context: note.context,
          "Applies to": codes(note.applies_to),
          Anchors: codes(note.anchors),
          Tags: codes(note.tags),
          "Learned on": note.learned_on,
          Path: <Copyable label="the path" text={note.path ?? ""} />,
          Address: <Copyable label="the address" text={note.address} />,
        }}
      />
      {isTeam ? <p class="muted">Its history is that of the project's repository.</p> : <History of={name} />}
      {asking === "move" && <Move note={note} named={named} close={close} />}
      {asking === "promote" && <Promote name={name} close={close} />}
      {asking === "forget" && (
        <PlanDialog
          title="Forget this note"
          verb="Forget"
          isRisky
          name="notes/forget"
          args={named}
          close={close}
          done={() => navigate("/memory")}
        />
      )}
    </article>
  );
}

export function Source({ of: { agent, path, section, session, turn } }: { of: TreeProvenance }) {
  return (
    <span class="source">
      {agent && <Agent id={agent} />}
      {session ? (
        <Link href={routeOf(`docmancer://session/${agent}/${session}#${turn ?? ""}`)}>session {session.slice(0, 8)}</Link>
      ) : (
        <span class="muted">{joined(path, section)}</span>
      )}
    </span>
  );
}

function History({ of }: { of: string }) {
  const events = useCall("timeline/list", { note: of, limit: 50 });
  return (
    <Section title="History">
      <Loaded query={events}>
        {(events) => (
          <div class="card rows">
            {events.map((event) => (
              <Link key={event.revision_id} href={`/timeline/${event.revision_id}`} class="row">
                <code class="muted">{event.revision_id.slice(0, 7)}</code>
                <span class="grow">{event.subject}</span>
                <Age time={event.timestamp} />
              </Link>
            ))}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function Move({ note, named, close }: { note: WebLabelled; named: { name: string }; close: () => void }) {
  const [path, setPath] = useState(note.path?.replace(/^(projects\/[^/]+|\.docmancer\/tree)\//, "") ?? "");
  const [scope, setScope] = useState(note.scope ?? "");
  const move = useChange("notes/move", close);
  const act = () => move.mutate({ ...named, path, to_scope: scope === note.scope ? undefined : scope });
  return (
    <Dialog title="Move this note" verb="Move" close={close} outcome={move} act={act}>
      <Field label="Path" help="A folder, such as decisions/, keeps the file's name. The address stays the same.">
        {(props) => <input {...props} {...bound(path, setPath)} required />}
      </Field>
      {note.scope !== "team" && (
        <Field label="Scope">
          {(props) => (
            <select {...props} {...bound(scope, setScope)}>
              <Options of={["project", "global"]} />
            </select>
          )}
        </Field>
      )}
    </Dialog>
  );
}

function Promote({ name, close }: { name: string; close: () => void }) {
  const [instructions, setInstructions] = useState(false);
  const done = () => toast("Staged in the project's repository");
  return (
    <PlanDialog title="Promote to the team" verb="Stage" name="notes/promote" args={{ name, instructions }} close={close} done={done}>
      <Tick checked={instructions} set={setInstructions}>
        Write it into AGENTS.md too, so that teammates need nothing installed
      </Tick>
    </PlanDialog>
  );
}
