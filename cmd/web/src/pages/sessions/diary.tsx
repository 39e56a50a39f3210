import { ChevronLeft, ChevronRight } from "lucide-preact";
import { Link, useLocation } from "wouter-preact";
import { useCall, useChange } from "../../api/hooks";
import { clockOf, dayOf, routeOf } from "../../ui/format";
import { Markdown } from "../../ui/markdown";
import { Agent, Button, bound, Loaded, Problem, Section, submitting } from "../../ui/parts";
import { useDraft } from "../../ui/store";

export function Diary({ date = dayOf(new Date()) }: { date?: string }) {
  const [, navigate] = useLocation();
  const query = useCall("diary/read", { date }, { keep: true });
  const [text = "", setText] = useDraft<string>("diary");
  const add = useChange("diary/add", () => setText(undefined));
  const noon = new Date(`${date}T12:00`);
  const go = (date: string) => date && navigate(`/sessions/diary/${date}`);
  const step = (days: number) => go(dayOf(new Date(noon.getTime() + days * 86_400_000)));
  return (
    <div class="column">
      <header class="heading">
        <h2>{noon.toLocaleDateString("en", { weekday: "long", day: "numeric", month: "long" })}</h2>
        <Button icon={ChevronLeft} label="The day before" onClick={() => step(-1)} />
        <input type="date" aria-label="Day" {...bound(date, go)} />
        <Button icon={ChevronRight} label="The day after" onClick={() => step(1)} />
      </header>
      <form class="inline" onSubmit={submitting(() => add.mutate({ date, text }))}>
        <input aria-label="Fragment" placeholder="Jot something down…" required {...bound(text, setText)} />
        <Button type="submit" disabled={add.isPending}>
          Add
        </Button>
      </form>
      <Problem error={add.error} />
      <Loaded query={query}>
        {({ fragments, sessions, journal }) => (
          <>
            {fragments.length + sessions.length + journal.length === 0 && (
              <p class="muted">Nothing happened on this day. Try another, or add a fragment.</p>
            )}
            {fragments.map((fragment) => (
              <div key={fragment.memory_id} class="fragment">
                <time>{clockOf(fragment.timestamp)}</time>
                <Markdown text={fragment.text} />
              </div>
            ))}
            {sessions.length > 0 && (
              <Section title="Sessions">
                <div class="card rows">
                  {sessions.map((session) => (
                    <Link key={session.address} href={routeOf(session.address)} class="row">
                      <Agent id={session.agent} />
                      <span class="grow">{session.title}</span>
                      <span class="muted small">{session.project}</span>
                    </Link>
                  ))}
                </div>
              </Section>
            )}
            {journal.length > 0 && (
              <Section title="Journal">
                <div class="card rows">
                  {journal.map((event) => (
                    <Link key={event.revision_id} href={`/timeline/${event.revision_id}`} class="row">
                      <span class="grow">{event.subject}</span>
                      <time>{clockOf(event.timestamp)}</time>
                    </Link>
                  ))}
                </div>
              </Section>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
