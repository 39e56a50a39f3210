import { store } from "./store";

export const theme = store(localStorage.getItem("theme") ?? "system", (name) => {
  localStorage.setItem("theme", name);
  applyTheme();
});

export function applyTheme() {
  document.documentElement.dataset.theme = theme.get();
}
