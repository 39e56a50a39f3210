import { useQuery } from "@tanstack/preact-query";
import { BookOpen, FileText, History, MessagesSquare, Trash2, TriangleAlert, Wrench } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Link, useLocation } from "wouter-preact";
import { call, type Failure, project } from "../../api/client";
import { queries, refresh, useCall, useChange } from "../../api/hooks";
import type { AssistantSource, AssistantStep, AssistantTurn, WebChatState } from "../../api/schema";
import { Dialog, UndoDialog } from "../../ui/dialog";
import { Diff } from "../../ui/diff";
import { capital, count, joined, routeOf, unmarked } from "../../ui/format";
import { Markdown } from "../../ui/markdown";
import { Pane } from "../../ui/page";
import { Button, Loaded, Problem, Tag } from "../../ui/parts";
import { useDraft } from "../../ui/store";
import { Composer } from "./composer";

/** Follows a conversation. The server holds a turn, so after a dropped connection it is simply read again. */
function useChat(id: string) {
  const queryKey = [project.useValue(), "chat", id];
  return useQuery({
    queryKey,
    queryFn: ({ signal }) => call("chat/read", { id, version: queries.getQueryData<WebChatState>(queryKey)?.version ?? 0 }, signal),
    refetchInterval: (query) => !!query.state.data?.pending && query.state.status === "success" && 30,
    retry: (_, error) => (error as Failure).status === 0,
    retryDelay: 500,
  });
}

export function Chat({ id }: { id: string }) {
  const [, navigate] = useLocation();
  const query = useChat(id);
  const draft = useDraft<string>(`chat/${id}`);
  const [rewinding, setRewinding] = useState(0);
  const [deleting, setDeleting] = useState(false);
  const remove = useChange("chat/delete", () => navigate("/"));
  const { pending, failure, conversation } = query.data ?? {};
  const end = useRef<HTMLDivElement>(null);
  const turns = (conversation?.turns.length ?? 0) + (pending ? 1 : 0);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new turn is scrolled to
  useLayoutEffect(() => end.current?.parentElement?.querySelector(".turn:last-of-type")?.scrollIntoView(), [turns]);
  useLayoutEffect(() => {
    const isInView = end.current && end.current.getBoundingClientRect().top < innerHeight; // or the user has scrolled up to read
    if (pending && isInView) end.current?.scrollIntoView({ block: "nearest" });
  }, [pending]);
  const isBusy = !!pending;
  useEffect(() => () => void (isBusy && refresh()), [isBusy]);

  return (
    <>
      <Pane label="Conversation">
        <div class="column">
          <Loaded query={query}>
            {({ conversation: { title, temporary, turns } }) => (
              <>
                <header class="heading">
                  <h2>{title || "New conversation"}</h2>
                  {temporary && <Tag>temporary</Tag>}
                  <Button kind="quiet" icon={Trash2} label="Delete the conversation" disabled={isBusy} onClick={() => setDeleting(true)} />
                </header>
                {turns.map((turn, at) => (
                  <Turn key={turn.timestamp} turn={turn} answer={draft[1]} rewind={!isBusy && (() => setRewinding(at + 1))} />
                ))}
              </>
            )}
          </Loaded>
          {pending && (
            <article class="turn" aria-busy>
              <p class="said">{pending.said}</p>
              <Steps of={pending.steps} isOpen />
              <Markdown text={pending.answer} />
              <p class="working muted">{query.failureCount > 0 ? "Reconnecting. The answer goes on" : "Working"}</p>
            </article>
          )}
          {failure && (
            <article class="turn">
              <p class="said">{failure.said}</p>
              <Problem error={{ message: failure.error, hint: failure.hint }}>
                <Button onClick={() => draft[1](failure.said)}>Edit</Button>
              </Problem>
            </article>
          )}
          <div ref={end} />
        </div>
      </Pane>
      <div class="column docked">
        <Composer id={id} isBusy={isBusy} draft={draft} />
      </div>
      {rewinding > 0 && (
        <UndoDialog
          title="Rewind to before this turn"
          verb="Rewind"
          id={[id, rewinding]}
          undo={(seen) => call("chat/rewind", { id, turn: rewinding, seen })}
          done={() => draft[1](conversation?.turns[rewinding - 1]?.said)}
          close={() => setRewinding(0)}
        >
          <p class="muted">This turn and those after it go, and memory is put back as it was then. The timeline can undo that.</p>
        </UndoDialog>
      )}
      {deleting && (
        <Dialog
          title="Delete the conversation"
          verb="Delete"
          isRisky
          outcome={remove}
          act={() => remove.mutate({ id })}
          close={() => setDeleting(false)}
        >
          <p>It cannot be restored. Memory stays as it is.</p>
        </Dialog>
      )}
    </>
  );
}

const hrefOf = (source: AssistantSource) => routeOf(source.address, source.path?.startsWith(".docmancer/") ? "team" : undefined);

function Turn({ turn, answer, rewind }: { turn: AssistantTurn; answer: (text: string) => void; rewind: (() => void) | false }) {
  const cite = (number: number) => {
    const source = turn.sources.find((source) => source.number === number);
    if (!source) return `[${number}]`;
    return (
      <Link href={hrefOf(source)} class="cite" title={source.title} aria-label={`Source ${number}: ${source.title}`}>
        {number}
      </Link>
    );
  };
  return (
    <article class="turn">
      <header>
        {rewind && <Button kind="quiet" icon={History} label="Rewind to before this turn" onClick={rewind} />}
        <p class="said">{turn.said}</p>
      </header>
      <Steps of={turn.steps} />
      {turn.answer && <Markdown text={turn.answer} cite={cite} />}
      {!turn.answer && !turn.error && turn.proposals.length === 0 && (
        <p class="muted">
          {turn.sources.length > 0 ? "This is what memory and the library have on it." : "Nothing is known on this. Try other words."}
        </p>
      )}
      {turn.faults.map((fault) => (
        <p key={fault} class="notice warn">
          <TriangleAlert aria-hidden /> A statement above is not borne out: {fault}
        </p>
      ))}
      <Problem error={turn.error ? { message: turn.error } : null}>
        <Button onClick={() => answer(turn.said)}>Edit</Button>
      </Problem>
      {turn.choices && (
        <div class="actions">
          {turn.choices.map((choice) => (
            <Button key={choice} onClick={() => answer(choice)}>
              {choice}
            </Button>
          ))}
        </div>
      )}
      {turn.sources.length > 0 && (
        <div class="card rows">
          {turn.sources.map((source) => {
            const Icon = { note: FileText, document: BookOpen }[source.kind] ?? MessagesSquare;
            return (
              <Link key={source.number} href={hrefOf(source)} class="row tall">
                <span class="cite">{source.number}</span>
                <span class="grow">
                  <span class="line">{source.title}</span>
                  <span class="clamp muted">{unmarked(source.text.slice(0, 400))}</span>
                </span>
                <span class="muted small wide-only">{joined(source.labels?.[0], source.date)}</span>
                <Icon role="img" aria-label={source.kind} />
              </Link>
            );
          })}
        </div>
      )}
      {turn.proposals.map((id) => (
        <ActionCard key={id} id={id} />
      ))}
    </article>
  );
}

function Steps({ of, isOpen }: { of: AssistantStep[]; isOpen?: boolean }) {
  if (of.length === 0) return null;
  return (
    <details class="steps" open={isOpen}>
      <summary>
        <Wrench aria-hidden /> {count(of.length, "step")}
      </summary>
      <ol>
        {of.map((step, at) => (
          <li key={at} class={step.failed ? "bad" : ""}>
            {capital(step.tool.replaceAll("_", " "))} <code>{step.input}</code> {step.outcome}
          </li>
        ))}
      </ol>
    </details>
  );
}

function ActionCard({ id }: { id: string }) {
  const review = useCall("review/list", {});
  const judge = useChange("review/judge");
  const proposal = review.data?.proposals.find((proposal) => proposal.id === id);
  if (judge.data) return <p class="muted">{`${judge.data.approved ? "Applied" : "Cancelled"}. ${judge.data.subject}`}</p>;
  if (!proposal) return !review.isFetching && <p class="muted">A change was proposed here, and has been settled.</p>;
  return (
    <section class="card padded stack" aria-label="Proposed change">
      <h3>{proposal.subject}</h3>
      <Diff text={proposal.diff} />
      <Problem error={judge.error} />
      <div class="actions">
        <Button kind="primary" disabled={judge.isPending} onClick={() => judge.mutate({ id, approve: true })}>
          Apply
        </Button>
        <Button disabled={judge.isPending} onClick={() => judge.mutate({ id, approve: false })}>
          Cancel
        </Button>
      </div>
    </section>
  );
}
