import { BookOpen, FileText, type LucideIcon, MessagesSquare, Search } from "lucide-preact";
import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { useCall } from "../api/hooks";
import type { LibraryHit, RecallItem } from "../api/schema";
import { Modal } from "../ui/dialog";
import { age, agentName, joined, routeOf, unmarked } from "../ui/format";
import { bound, Problem } from "../ui/parts";
import { store, useSettled } from "../ui/store";

export const searching = store(false);

type Row = { href: string; icon: LucideIcon; label: string; text?: string; facts?: string };

const itemRow = (item: RecallItem): Row => ({
  href: item.kind === "unreviewed" ? "/memory" : routeOf(item.address, item.scope),
  icon: item.memory_id ? FileText : MessagesSquare,
  label: item.title,
  text: unmarked(item.excerpt).replace(/\.$/, "") === item.title ? undefined : item.excerpt,
  facts: joined(
    item.kind === "unreviewed" && item.kind,
    item.harness && agentName(item.harness),
    item.recorded_at && age(item.recorded_at),
  ),
});

const hitRow = (hit: LibraryHit): Row => ({
  href: routeOf(hit.address),
  icon: BookOpen,
  label: hit.headings.at(-1) ?? hit.title,
  text: hit.snippet.map((span) => span.text).join(""),
  facts: hit.collection,
});

export function Palette({ pages }: { pages: { path: string; name: string; icon: LucideIcon }[] }) {
  const [{ typed, at }, set] = useState({ typed: "", at: 0 });
  const text = useSettled(typed.trim());
  const found = useCall("search", { text }, { enabled: !!text, keep: true });
  const rows: Row[] = [
    ...pages
      .filter((page) => page.name.toLowerCase().includes(typed.trim().toLowerCase()))
      .map((page) => ({ href: `/${page.path}`, icon: page.icon, label: page.name })),
    ...(found.data?.items.map(itemRow) ?? []),
    ...(found.data?.documents.map(hitRow) ?? []),
  ];
  const close = () => searching.set(false);
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: rows.length - 1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing || rows.length === 0) return;
    event.preventDefault();
    const to = (at + step) % rows.length;
    const row = document.getElementById(`found-${to}`);
    set({ typed, at: to });
    if (event.key === "Enter") row?.click();
    else row?.scrollIntoView({ block: "nearest" });
  }
  return (
    <Modal label="Search" kind="palette" close={close}>
      <header>
        <Search aria-hidden />
        <input
          role="combobox"
          aria-label="Search"
          aria-controls="found"
          aria-expanded={rows.length > 0}
          aria-activedescendant={rows[at] && `found-${at}`}
          placeholder="Search notes, sessions and documents"
          autocomplete="off"
          {...bound(typed, (typed) => set({ typed, at: 0 }))}
          onKeyDown={onKeyDown}
        />
      </header>
      <div id="found" role="listbox" aria-label="Results" hidden={rows.length === 0}>
        {rows.map((row, index) => (
          <Link
            key={index}
            id={`found-${index}`}
            role="option"
            aria-selected={index === at}
            tabIndex={-1}
            href={row.href}
            onClick={close}
            class="row tall"
          >
            <row.icon aria-hidden />
            <span class="grow">
              <span class="line">{row.label}</span>
              {row.text && <span class="line muted">{unmarked(row.text)}</span>}
            </span>
            <span class="muted small wide-only">{row.facts}</span>
          </Link>
        ))}
      </div>
      <Problem error={found.error} />
      {rows.length === 0 && found.isSuccess && <p class="hint">Nothing has those words. Try others, or another project.</p>}
    </Modal>
  );
}
