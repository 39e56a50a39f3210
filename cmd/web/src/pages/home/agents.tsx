import { useState } from "preact/hooks";
import { useCall } from "../../api/hooks";
import type { WebAgentState } from "../../api/schema";
import { PlanDialog } from "../../ui/dialog";
import { agentName, count, joined } from "../../ui/format";
import { Agent, Button, Loaded, Section, Tag } from "../../ui/parts";
import { toast } from "../../ui/toast";

export function Agents() {
  const agents = useCall("agents/list", {});
  const sources = useCall("overview", {}).data?.sources;
  const [chosen, choose] = useState<WebAgentState>();
  const verbOf = (state: WebAgentState) => (state.connected ? "Disconnect" : "Connect");
  const row = (state: WebAgentState) => {
    const source = sources?.find((source) => source.agent === state.agent);
    return (
      <div key={state.agent} class="row tall">
        <Agent id={state.agent} />
        <span class="grow muted small">
          {joined(source?.files && count(source.files, "file"), source?.sessions && count(source.sessions, "session"))}
        </span>
        {state.connected && (state.approved === false ? <Tag tone="warn">approve its hooks</Tag> : <Tag tone="good">connected</Tag>)}
        <Button
          kind={state.connected ? "quiet" : undefined}
          aria-label={`${verbOf(state)} ${agentName(state.agent)}`}
          onClick={() => choose(state)}
        >
          {verbOf(state)}
        </Button>
      </div>
    );
  };
  return (
    <Section title="Agents">
      <Loaded query={agents}>
        {(states) => {
          const { here = [], absent = [] } = Object.groupBy(states, (state) => (state.detected || state.connected ? "here" : "absent"));
          return (
            <div class="card rows">
              {here.map(row)}
              {absent.length > 0 && (
                <details open={here.length === 0}>
                  <summary class="row muted">{count(absent.length, "agent")} not found on this machine</summary>
                  {absent.map(row)}
                </details>
              )}
            </div>
          );
        }}
      </Loaded>
      {chosen && (
        <PlanDialog
          title={`${verbOf(chosen)} ${agentName(chosen.agent)}`}
          verb={verbOf(chosen)}
          name="agents/plan"
          args={{ agent: chosen.agent, connect: !chosen.connected }}
          close={() => choose(undefined)}
          done={() => toast(`${verbOf(chosen)}ed ${agentName(chosen.agent)}`)}
        />
      )}
    </Section>
  );
}
