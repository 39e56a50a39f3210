import { Activity } from "lucide-preact";
import { useCall } from "../../api/hooks";
import type { OpsActivity, OpsPosture } from "../../api/schema";
import { agentName, capital, count, dateOf, dayOf, number } from "../../ui/format";
import { Agent, Copyable, Empty, Loaded, Section, Tag } from "../../ui/parts";

export function Posture() {
  const query = useCall("sessions/posture", {});
  return (
    <div class="column wide">
      <Loaded query={query}>
        {({ projects, activity }) => (
          <>
            <Chart activity={activity} />
            {projects.map((posture) => (
              <Project key={posture.project} of={posture} />
            ))}
            {projects.length === 0 && (
              <Empty icon={Activity} title="No project is known yet">
                <p>Harvest on Home, and each project's posture appears here.</p>
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

/** The ten weeks up to the last day with a session. */
function Chart({ activity }: { activity: OpsActivity[] }) {
  const last = activity.at(-1)?.date;
  if (!last) return null;
  const byDay = Map.groupBy(activity, (entry) => entry.date);
  const days = Array.from({ length: 70 }, (_, at) => {
    const date = new Date(`${last}T12:00`);
    date.setDate(date.getDate() - 69 + at);
    const entries = byDay.get(dayOf(date)) ?? [];
    return { date, entries, minutes: entries.reduce((sum, entry) => sum + entry.minutes, 0) };
  });
  const top = Math.ceil(Math.max(...days.map((day) => day.minutes)) / 60);
  const total = days.reduce((sum, day) => sum + day.minutes, 0) / 60;
  const summary = `${count(total, "hour")} on ${count(days.filter((day) => day.minutes).length, "day")}`;
  const agents = [...new Set(days.flatMap((day) => day.entries.map((entry) => entry.agent)))];
  return (
    <Section title="Activity" actions={<span class="muted small">{summary}</span>}>
      <div class="card padded stack">
        <div class="chart" role="img" aria-label={`Time in sessions by day: ${summary}`}>
          <span class="muted small">{top} h</span>
          {days.map(({ date, entries }) => (
            <div
              key={date.getTime()}
              title={[dateOf(date), ...entries.map((entry) => `${agentName(entry.agent)}: ${entry.minutes} min`)].join("\n")}
            >
              {entries.map((entry) => (
                <i key={entry.agent} data-agent={entry.agent} style={{ height: `${(100 * entry.minutes) / 60 / top}%` }} />
              ))}
            </div>
          ))}
        </div>
        <p class="axis muted small">{days.map(({ date }, at) => at % 23 === 0 && <span key={date.getTime()}>{dateOf(date)}</span>)}</p>
        <p class="tags small">
          {agents.map((agent) => (
            <Agent key={agent} id={agent} />
          ))}
        </p>
      </div>
    </Section>
  );
}

const columns = { Sessions: "sessions", Wrote: "memory", Loads: "instructions", "Knows alone": "alone", Lacks: "lacks" } as const;

function Project({ of }: { of: OpsPosture }) {
  const figures = {
    Notes: number(of.notes),
    Sessions: number(of.sessions),
    "Strong candidates": number(of.candidates),
    "Estimated coverage": of.coverage === null ? "–" : `${Math.round(100 * of.coverage)}%`,
  };
  return (
    <Section title={of.project}>
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name} class="card padded">
            <dt class="muted small">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <div class="card">
        <table class="numbers">
          <thead>
            <tr>
              <th>Agent</th>
              {Object.keys(columns).map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {of.agents.map((agent) => (
              <tr key={agent.agent}>
                <td>
                  <Agent id={agent.agent} /> <span class="wide-only">{agent.connected && <Tag tone="good">connected</Tag>}</span>
                </td>
                {Object.values(columns).map((key) => (
                  <td key={key}>{number(agent[key])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {of.findings.length > 0 && (
        <div class="card rows">
          {of.findings.map((finding) => (
            <div key={finding.message} class="finding">
              <p>{finding.kind === "gap" ? finding.message.replace(/^\S+/, agentName) : capital(finding.message)}</p>
              <Copyable label="the command that deals with it" text={finding.command} />
            </div>
          ))}
        </div>
      )}
    </Section>
  );
}
