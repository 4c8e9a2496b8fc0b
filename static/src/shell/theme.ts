import { create } from "zustand";

type Theme = "light" | "dark";

// theme.js has chosen before the first paint.
export const useTheme = create<Theme>(() => (document.documentElement.dataset.theme === "dark" ? "dark" : "light"));

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("flowyard.theme", theme);
  useTheme.setState(theme, true);
}
