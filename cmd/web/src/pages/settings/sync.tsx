import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useCall, useChange } from "../../api/hooks";
import type { ExchangeReport, WebSettings } from "../../api/schema";
import { PreviewDialog } from "../../ui/dialog";
import { count, joined } from "../../ui/format";
import { Age, Button, bound, Copyable, Facts, Problem, Section, submitting, Tick } from "../../ui/parts";
import { useDraft } from "../../ui/store";
import { toast, toastError } from "../../ui/toast";

const tell = ({ received, sent }: ExchangeReport) =>
  toast(joined("Synced", `${count(received.changes.length, "change")} received`, sent && "yours sent"));

export function Sync({ preferences }: WebSettings) {
  const link = useCall("overview", {}).data?.sync;
  const [url = "", setURL] = useDraft<string>("remote");
  const [asking, setAsking] = useState(false);
  const sync = useChange("settings/sync", tell);
  const prefer = useChange("settings/prefer", undefined, toastError);
  const now = (
    <Button disabled={sync.isPending} onClick={() => sync.mutate({ url: "" })}>
      {sync.isPending ? "Syncing…" : "Sync now"}
    </Button>
  );
  return (
    <>
      {link && (
        <Section title="This remote" actions={now}>
          <Problem error={sync.error ?? (link.failure ? { message: link.failure } : null)} />
          <Facts
            of={{
              Remote: link.url,
              Holds: joined("notes", link.evidence && "sessions", link.encrypted ? "encrypted" : "in the clear"),
              Synced: <Age time={link.last_sync} />,
            }}
          />
          <Tick checked={!!(prefer.isPending ? prefer.variables : preferences).auto_sync} set={(auto_sync) => prefer.mutate({ auto_sync })}>
            Sync in the background, as sessions start and end
          </Tick>
        </Section>
      )}
      <Section title={link ? "Another remote" : "Sync with your other machines"}>
        <p class="muted">Any Git remote that is yours alone will do. Git must reach it without asking for a password.</p>
        <form class="inline" onSubmit={submitting(() => setAsking(true))}>
          <input aria-label="Remote" placeholder="git@example.com:me/memory.git" required {...bound(url, setURL)} />
          <Button type="submit">Sync…</Button>
        </form>
        <p class="muted">An encrypted remote is started in a terminal, which shows its recovery key.</p>
        <Copyable label="the command" text="git docmancer sync --encrypt URL" />
      </Section>
      {asking && (
        <PreviewDialog
          title="Sync with this remote"
          verb="Sync"
          id={[url]}
          preview={() => call("settings/sync", { url, dry_run: true })}
          apply={() => call("settings/sync", { url }).then(tell)}
          done={() => setURL(undefined)}
          close={() => setAsking(false)}
          show={(plan) => (
            <>
              <p>
                {plan.url} gets these notes and their history, {plan.encrypted ? "encrypted" : "in the clear"}.
              </p>
              <Facts
                of={Object.fromEntries(
                  Object.entries({ Global: plan.global_notes, ...plan.projects }).map(([name, n]) => [name, count(n, "note")]),
                )}
              />
            </>
          )}
        />
      )}
    </>
  );
}
