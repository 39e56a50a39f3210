import { useLayoutEffect, useRef } from "preact/hooks";

type Bindings = Record<string, (() => void) | false | undefined>;

let previous = "";
let current = "";

// "g" and the key after it are one binding, such as "g m".
addEventListener(
  "keydown",
  (event) => {
    const control = (event.target as Element).closest("input, textarea, select, [role=menu]");
    const isBusy = control?.checkVisibility() || document.querySelector("dialog[open]"); // one that has just closed keeps the focus for a moment
    if (event.metaKey || event.ctrlKey) current = `mod+${event.key}`;
    else if (isBusy || event.altKey) current = "";
    else current = previous === "g" ? `g ${event.key}` : event.key;
    previous = current;
  },
  { capture: true },
);

/** Binds keys while a component is shown. Only those with "mod+" work while the user types, and only j and k repeat. */
export function useKeys(bindings: Bindings) {
  const latest = useRef(bindings);
  latest.current = bindings;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const action = latest.current[current];
      if (action && !event.defaultPrevented && (!event.repeat || "jk".includes(current))) {
        event.preventDefault();
        action();
      }
    };
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);
}

/** Moves the focus among the rows of the page. */
export function stepRow(by: number) {
  const rows = [...document.querySelectorAll<HTMLElement>("main .row:is(a, button)")].filter((row) => row.checkVisibility());
  const focused = rows.indexOf(document.activeElement as HTMLElement);
  const at = focused >= 0 ? focused : rows.findIndex((row) => row.ariaCurrent);
  rows[Math.min(Math.max(at + by, 0), rows.length - 1)]?.focus();
}
