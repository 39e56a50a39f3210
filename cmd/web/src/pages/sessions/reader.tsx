import { useMutation } from "@tanstack/preact-query";
import { Download } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { call } from "../../api/client";
import { useCall } from "../../api/hooks";
import type { OpsReading } from "../../api/schema";
import { clockOf, count, joined, number, routeOf } from "../../ui/format";
import { Markdown } from "../../ui/markdown";
import { Age, Agent, Button, bound, Copyable, Facts, Loaded, Tag } from "../../ui/parts";
import { toastError } from "../../ui/toast";
import { More } from "../../ui/tree";

export function Reader({ address, turn }: { address: string; turn?: string }) {
  const query = useCall("sessions/read", { id: address });
  return (
    <article class="column">
      <Loaded query={query}>
        {(reading) => (
          <>
            <About {...reading} />
            <Turns {...reading} cited={turn} />
          </>
        )}
      </Loaded>
    </article>
  );
}

function About({ session, resume, fork }: OpsReading) {
  const capsule = useMutation({
    mutationFn: () => call("sessions/capsule", { id: session.address }),
    onError: toastError,
    onSuccess({ markdown }) {
      const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown" }));
      Object.assign(document.createElement("a"), { href, download: `capsule-${session.id.slice(0, 8)}.md` }).click();
      URL.revokeObjectURL(href);
    },
  });
  const kin = (id?: string) => id && <Link href={routeOf(`docmancer://session/${session.agent}/${id}`)}>{id.slice(0, 8)}</Link>;
  const { input = 0, cache_write = 0, output = 0 } = session.tokens;
  const tools = Object.entries(session.tools ?? {}).sort((a, b) => b[1] - a[1]);
  return (
    <>
      <header class="heading">
        <h2>{session.title}</h2>
        <Button icon={Download} title="Sum it up for another session, agent or person" onClick={() => capsule.mutate()}>
          Capsule
        </Button>
      </header>
      <p class="tags">
        <Agent id={session.agent} />
        <span class="muted">
          {joined(session.branch, count(session.turns, "turn"), session.compactions && count(session.compactions, "compaction"))}
        </span>
        <Age time={session.ended} />
        {session.expired && <Tag tone="warn">source gone</Tag>}
        {session.machine && <Tag>{`on ${session.machine}`}</Tag>}
      </p>
      <Facts
        of={{
          "Subagent of": kin(session.parent),
          "Fork of": kin(session.fork_of),
          Model: joined(session.models?.join(", "), output && `${number(input + cache_write)} tokens in, ${number(output)} out`),
          Tools: joined(...tools.slice(0, 6).map(([name, uses]) => `${name} ${uses}`)),
          Resume: resume && <Copyable label="the command that resumes it" text={resume} />,
          Fork: fork && <Copyable label="the command that forks it" text={fork} />,
        }}
      />
    </>
  );
}

const page = 60;

function Turns({ session, turns: all, cited }: OpsReading & { cited?: string }) {
  const [filter, setFilter] = useState("");
  const at = all.findIndex((turn) => turn.id === cited);
  const [[from, to], setRange] = useState([Math.max(at - 5, 0), Math.max(at, 0) + page]);
  const turns = all.filter((turn) => turn.text.toLowerCase().includes(filter.trim().toLowerCase()));
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => list.current?.querySelector("[aria-current]")?.scrollIntoView(), []);
  function find(text: string) {
    setFilter(text);
    setRange([0, page]);
  }
  return (
    <>
      <input type="search" aria-label="Find in this session" placeholder="Find in this session…" {...bound(filter, find)} />
      {turns.length === 0 && <p class="muted">No turn has that text.</p>}
      <More of={from} show={() => setRange([Math.max(from - page, 0), to])} />
      <ol class="transcript" ref={list}>
        {turns.slice(from, to).map((turn) => (
          <li key={turn.number} class={turn.role} aria-current={turn.id === cited || undefined}>
            <p class="tags small">
              {turn.role === "assistant" ? <Agent id={session.agent} /> : <strong>{turn.role === "user" ? "You" : "Summary"}</strong>}
              <span class="muted">{joined(turn.timestamp && clockOf(turn.timestamp), turn.subagent, turn.rewound && "rewound")}</span>
            </p>
            <Markdown text={turn.text} breaks={turn.role === "user"} />
          </li>
        ))}
      </ol>
      <More of={turns.length - to} show={() => setRange([from, to + 2 * page])} />
    </>
  );
}
