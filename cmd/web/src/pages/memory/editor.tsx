import { TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useLocation } from "wouter-preact";
import { useCall, useChange } from "../../api/hooks";
import type { OpsChanged, RecallItem } from "../../api/schema";
import { count, joined, routeOf } from "../../ui/format";
import { useKeys } from "../../ui/keys";
import { Markdown } from "../../ui/markdown";
import { Button, bound, Options, Problem, submitting, Tick } from "../../ui/parts";
import { useDraft } from "../../ui/store";
import { toast } from "../../ui/toast";

/** What has been typed, and the content hash of the note that it started from. */
export type Draft = { text: string; type: string; authority: string; content_hash?: string; scope?: string };

export const draftOf = ({ body = "", type = "", authority, content_hash }: RecallItem): Draft => ({
  text: body,
  type,
  authority,
  content_hash,
});

const types = ["fact", "decision", "preference", "constraint", "workflow", "warning", "command", "status"];

const tell = (note: OpsChanged) =>
  toast(
    joined(
      note.already_known ? "Memory says so already" : note.staged ? "Staged" : "Saved",
      note.secrets_redacted && `${count(note.secrets_redacted, "secret")} redacted`,
      note.contradicted_by && "another note disputes it",
    ),
  );

type FormProps = {
  title: string;
  draft: Draft;
  setDraft: (draft: Draft) => void;
  save: (() => void) | false;
  cancel: () => void;
  error: Error | null;
  fields?: ComponentChildren;
  beside?: ComponentChildren;
  children?: ComponentChildren;
};

function Form({ title, draft, setDraft, save, cancel, error, fields, beside, children }: FormProps) {
  const input = useRef<HTMLTextAreaElement>(null);
  useEffect(() => input.current?.focus(), []);
  const submit = () => save && draft.text.trim() && save();
  useKeys({ "mod+Enter": submit, "mod+s": submit });
  return (
    <form class="column wide" onSubmit={submitting(submit)}>
      <header class="heading">
        <h2>{title}</h2>
        <Button onClick={cancel}>Discard</Button>
        <Button type="submit" kind="primary" disabled={!save || !draft.text.trim()}>
          Save
        </Button>
      </header>
      <div class="actions">
        {fields}
        <select aria-label="Type" {...bound(draft.type, (type) => setDraft({ ...draft, type }))}>
          {!draft.content_hash && <option value="">Type: from the text</option>}
          <Options of={types} />
        </select>
        <Tick checked={draft.authority === "mandatory"} set={(is) => setDraft({ ...draft, authority: is ? "mandatory" : "advisory" })}>
          Mandatory
        </Tick>
      </div>
      {children ?? <Problem error={error} />}
      <div class="editor">
        <textarea
          ref={input}
          aria-label="Text"
          placeholder="One lasting fact, decision or rule, in Markdown"
          {...bound(draft.text, (text) => setDraft({ ...draft, text }))}
        />
        {beside ?? (
          <section class="card padded" aria-label="Preview">
            {draft.text ? <Markdown text={draft.text} /> : <p class="muted">The preview appears here.</p>}
          </section>
        )}
      </div>
    </form>
  );
}

export function NewNote({ name = "new note", notice }: { name?: string; notice?: string }) {
  const [, navigate] = useLocation();
  const overview = useCall("overview", {}).data;
  const scopes = [...(overview?.all_projects ? [] : ["project"]), "global", ...(overview?.repository ? ["team"] : [])];
  const [draft = { text: "", type: "", authority: "" }, setDraft] = useDraft<Draft>(name);
  const scope = scopes.find((scope) => scope === draft.scope) ?? scopes[0] ?? "";
  const leave = (to: string) => {
    setDraft(undefined);
    navigate(to);
  };
  const remember = useChange("notes/remember", (note) => {
    tell(note);
    leave(routeOf(note.address, note.scope));
  });
  return (
    <Form
      title="New note"
      draft={draft}
      setDraft={setDraft}
      save={
        !remember.isPending &&
        !!overview &&
        (() => remember.mutate({ text: draft.text, type: draft.type, authority: draft.authority, scope }))
      }
      cancel={() => leave("/memory")}
      error={remember.error ?? (notice ? new Error(notice) : null)}
      fields={
        <select aria-label="Scope" {...bound(scope, (scope) => setDraft({ ...draft, scope }))}>
          <Options of={scopes} />
        </select>
      }
    />
  );
}

export function EditNote({ note, draft, setDraft }: { note: RecallItem; draft: Draft; setDraft: (draft?: Draft) => void }) {
  const edit = useChange("notes/edit", (note) => {
    tell(note);
    setDraft(undefined);
  });
  const isStale = note.content_hash !== draft.content_hash && !edit.isPending;
  const saveOver = (content_hash?: string) =>
    edit.mutate({ ...draft, name: note.address, scope: note.scope === "team" ? "team" : undefined, content_hash });
  return (
    <Form
      title={note.title}
      draft={draft}
      setDraft={setDraft}
      save={!edit.isPending && !isStale && (() => saveOver(draft.content_hash))}
      cancel={() => setDraft(undefined)}
      error={edit.error}
      beside={
        isStale ? (
          <section class="card padded stack" aria-label="The note as it is now">
            <h3>The note as it is now</h3>
            <pre>{note.body}</pre>
          </section>
        ) : undefined
      }
    >
      {isStale ? (
        <div class="notice warn" role="alert">
          <TriangleAlert aria-hidden />
          <div>
            <p>This note has changed since you began, and yours is not saved.</p>
            <p class="muted">Take what you want from the other into yours. {note.scope !== "team" && "The other stays in the history."}</p>
          </div>
          <Button onClick={() => saveOver(note.content_hash)}>Save mine over it</Button>
        </div>
      ) : undefined}
    </Form>
  );
}
