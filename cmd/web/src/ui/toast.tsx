import { capital } from "./format";
import { store } from "./store";

const shown = store<{ text: string; isBad: boolean } | undefined>(undefined);
let timer = 0;

export function toast(text: string, isBad = false) {
  shown.set({ text, isBad });
  clearTimeout(timer);
  timer = window.setTimeout(shown.set, isBad ? 10_000 : 4000, undefined);
}

export const toastError = (error: Error & { hint?: string }) =>
  toast(capital([error.message, error.hint].filter(Boolean).join("; ")), true);

export function Toasts() {
  const current = shown.useValue();
  return <div role="status">{current && <p class={`toast ${current.isBad ? "bad" : ""}`}>{current.text}</p>}</div>;
}
