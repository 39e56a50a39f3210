import { Bot, GitFork, MessagesSquare } from "lucide-preact";
import { useState } from "preact/hooks";
import { Link, useSearchParams } from "wouter-preact";
import { useCall } from "../../api/hooks";
import type { SessionsSummary } from "../../api/schema";
import { count, joined, routeOf } from "../../ui/format";
import { Page, Pane, Split } from "../../ui/page";
import { Age, Agent, Empty, Loaded } from "../../ui/parts";
import { Branch, More } from "../../ui/tree";
import { Diary } from "./diary";
import { Posture } from "./posture";
import { Reader } from "./reader";

export function Sessions({ parts: [view = "", date] }: { parts: string[] }) {
  const tabs = [
    { href: "/sessions", name: "Browse", isCurrent: !view },
    { href: "/sessions/posture", name: "Posture", isCurrent: view === "posture" },
    { href: "/sessions/diary", name: "Diary", isCurrent: view === "diary" },
  ];
  return (
    <Page title="Sessions" tabs={tabs}>
      {view ? <Pane label={view}>{view === "diary" ? <Diary date={date} /> : <Posture />}</Pane> : <Browse />}
    </Page>
  );
}

function Browse() {
  const [address = "", turn] = useSearchParams()[0].get("address")?.split("#") ?? [];
  const [limit, setLimit] = useState(50);
  const query = useCall("sessions/list", { limit }, { keep: true });
  const list = (
    <Loaded query={query}>
      {({ sessions, omitted }) => (
        <>
          {sessions.length === 0 && <p class="hint">No session is known here. Work with an agent, or choose another project.</p>}
          {[...Map.groupBy(sessions, (session) => session.project ?? session.folder)].map(([name, sessions]) => (
            <Branch key={name} name={name} isRoot isOpen>
              {() => sessions.map((session) => <Row key={session.address} of={session} current={address} />)}
            </Branch>
          ))}
          <More of={omitted} show={() => setLimit(4 * limit)} />
        </>
      )}
    </Loaded>
  );
  return (
    <Split label="Sessions" kind="medium" list={list} back={address && "/sessions"} resetOn={address + turn}>
      {address ? (
        <Reader address={address} turn={turn} />
      ) : (
        <Empty icon={MessagesSquare} title="Choose a session">
          <p>Sessions stay here after their agent has deleted them.</p>
        </Empty>
      )}
    </Split>
  );
}

function Row({ of, current }: { of: SessionsSummary; current: string }) {
  const { forks = [], subagents = [] } = of;
  const kin = [...forks, ...subagents];
  const link = (session: SessionsSummary) => ({ href: routeOf(session.address), "aria-current": session.address === current || undefined });
  return (
    <>
      <Link {...link(of)} class="row tall">
        <span class="grow">
          <span class="line">{of.title}</span>
          <span class="line muted small">
            <Agent id={of.agent} /> {`· ${joined(count(of.prompts, "prompt"), of.branch, of.expired && "source gone")}`}
          </span>
        </span>
        <Age time={of.ended} />
      </Link>
      {kin.length > 0 && (
        <Branch
          name={joined(forks.length && count(forks.length, "fork"), subagents.length && count(subagents.length, "subagent"))}
          isOpen={kin.length < 3 || kin.some((session) => session.address === current)}
        >
          {() =>
            kin.map((session) => (
              <Link key={session.address} {...link(session)} class="row">
                {session.parent ? <Bot aria-hidden /> : <GitFork aria-hidden />}
                <span class="grow">{session.title}</span>
              </Link>
            ))
          }
        </Branch>
      )}
    </>
  );
}
