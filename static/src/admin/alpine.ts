// Alpine's build for strict policies reads simple expressions itself, and sees no globals. The few in django-unfold's
// templates that need more are exchanged here, before Alpine starts.
import Alpine from "@alpinejs/csp";

/** Each is an attribute, a part of its value that tells it apart, and what to put there. */
const EXCHANGES = [
  ["x-data", "sidebarDesktopOpen:", "frame"],
  ["x-init", "sidebarDesktopOpen", "true"],
  ["x-on:click", "sidebarDesktopOpen", "sidebarDesktopOpen = !sidebarDesktopOpen"],
  ["x-on:click.prevent", "window.location.href", "$go($el.href)"],
  // Without its binding, a form posts to the page's own address.
  ["x-bind:action", "window.location", "false"],
] as const;

for (const [attribute, telltale, expression] of EXCHANGES) {
  for (const element of document.querySelectorAll(`[${CSS.escape(attribute)}*="${telltale}"]`)) {
    element.setAttribute(attribute, expression);
  }
}

for (const name of ["theme", "searchForm"]) {
  Alpine.data(name, Reflect.get(window, name) as () => object);
}
Alpine.data("frame", () => ({
  activeTab: "general",
  sidebarMobileOpen: false,
  sidebarDesktopOpen: Alpine.$persist(true).as("adminSidebar"),
}));
Alpine.magic("go", () => (address: string) => location.assign(address));

// The theme is the one that was chosen in the web UI.
localStorage.setItem("adminTheme", JSON.stringify(localStorage.getItem("flowyard.theme") ?? "auto"));

Object.assign(window, { Alpine });
Alpine.start();
