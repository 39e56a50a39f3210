import * as menu from "@zag-js/menu";
import { normalizeProps, useMachine } from "@zag-js/preact";
import { Ellipsis, type LucideIcon } from "lucide-preact";
import { useId } from "preact/hooks";

export type Choice = { name: string; icon: LucideIcon; act: () => void };

export function Menu({ label, choices }: { label: string; choices: (Choice | false)[] }) {
  const offered = choices.filter((choice) => !!choice);
  const service = useMachine(menu.machine, {
    id: useId(),
    positioning: { placement: "bottom-end", strategy: "fixed" },
    onSelect: ({ value }) => offered[Number(value)]?.act(),
  });
  const api = menu.connect(service, normalizeProps);
  return (
    <div>
      <button {...api.getTriggerProps()} class="button square" aria-label={label} title={label}>
        <Ellipsis aria-hidden />
      </button>
      <div {...api.getPositionerProps()}>
        <div {...api.getContentProps()} class="menu">
          {offered.map(({ name, icon: Icon }, at) => (
            <div key={name} {...api.getItemProps({ value: String(at) })}>
              <Icon aria-hidden /> {name}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
