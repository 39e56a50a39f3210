import * as combobox from "@zag-js/combobox";
import { normalizeProps, useMachine } from "@zag-js/preact";
import { BookOpen, FileText, type LucideIcon, MessagesSquare, Search } from "lucide-preact";
import { useEffect, useId, useMemo, useState } from "preact/hooks";
import { useLocation } from "wouter-preact";
import { useCall } from "../api/hooks";
import { Modal } from "../ui/dialog";
import { age, agentName, joined, routeOf } from "../ui/format";
import { Problem } from "../ui/parts";
import { store, useSettled } from "../ui/store";

export const searching = store(false);

type Row = { value: string; href: string; icon: LucideIcon; label: string; text?: string; facts?: string };

export function Palette({ pages }: { pages: { path: string; name: string; icon: LucideIcon }[] }) {
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState("");
  const text = useSettled(typed.trim());
  const found = useCall("search", { text }, { enabled: !!text, keep: true });
  const collection = useMemo(() => {
    const rows: Omit<Row, "value">[] = [
      ...pages
        .filter((page) => page.name.toLowerCase().includes(text.toLowerCase()))
        .map((page) => ({ href: `/${page.path}`, icon: page.icon, label: page.name })),
      ...(found.data?.items ?? []).map((item) => ({
        href: item.kind === "unreviewed" ? "/memory" : routeOf(item.address, item.scope),
        icon: item.memory_id ? FileText : MessagesSquare,
        label: item.title,
        text: item.excerpt.startsWith(item.title) && item.excerpt.length <= item.title.length + 1 ? undefined : item.excerpt,
        facts: joined(
          item.kind === "unreviewed" && item.kind,
          item.harness && agentName(item.harness),
          item.recorded_at && age(item.recorded_at),
        ),
      })),
      ...(found.data?.documents ?? []).map((hit) => ({
        href: routeOf(hit.address),
        icon: BookOpen,
        label: hit.headings.at(-1) ?? hit.title,
        text: hit.snippet.map((span) => span.text).join(""),
        facts: hit.collection,
      })),
    ];
    return combobox.collection<Row>({ items: rows.map((row, at) => ({ ...row, value: String(at) })) });
  }, [pages, text, found.data]);
  const close = () => searching.set(false);
  const service = useMachine(combobox.machine, {
    id: useId(),
    collection,
    open: true,
    disableLayer: true,
    inputBehavior: "autohighlight",
    selectionBehavior: "preserve",
    onInputValueChange: ({ inputValue }) => setTyped(inputValue),
    onSelect({ itemValue }) {
      navigate(collection.find(itemValue)?.href ?? "/");
      close();
    },
  });
  const api = combobox.connect(service, normalizeProps);
  // biome-ignore lint/correctness/useExhaustiveDependencies: only new rows move the highlight
  useEffect(() => api.setHighlightValue("0"), [collection]);
  return (
    <Modal label="Search" kind="palette" close={close}>
      <div {...api.getRootProps()}>
        <div {...api.getControlProps()}>
          <label {...api.getLabelProps()} for={api.getInputProps().id}>
            <Search aria-label="Search" role="img" />
          </label>
          <input
            {...api.getInputProps()}
            placeholder="Search notes, sessions and documents"
            onKeyDownCapture={(event) => event.key === "Escape" && close()}
          />
        </div>
        <div {...api.getContentProps()} hidden={collection.size === 0} aria-busy={found.isFetching}>
          {collection.items.map((item) => (
            <div key={item.value} {...api.getItemProps({ item })} class="row tall">
              <item.icon aria-hidden />
              <span class="grow">
                <span class="line">{item.label}</span>
                {item.text && <span class="line muted">{item.text}</span>}
              </span>
              <span class="muted small">{item.facts}</span>
            </div>
          ))}
        </div>
        <Problem error={found.error} />
        {collection.size === 0 && found.isSuccess && <p class="hint">Nothing has those words. Try others, or another project.</p>}
      </div>
    </Modal>
  );
}
