// Light or dark: the system's choice, unless the viewer has made one.
const KEY = "benchstream.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const resolved = new Map();

function isDark() {
  return (localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light")) === "dark";
}

export function startTheme(button, onChange) {
  const apply = () => {
    resolved.clear();
    document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
    button.textContent = isDark() ? "Light" : "Dark";
    button.ariaLabel = `Switch to the ${button.textContent.toLowerCase()} theme`;
    onChange();
  };
  button.addEventListener("click", () => {
    if (isDark() !== system.matches) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, isDark() ? "light" : "dark");
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}

/** A colour of the style sheet as a canvas can use it, which knows no variables. */
export function colour(name) {
  if (!resolved.has(name)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    resolved.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return resolved.get(name);
}
