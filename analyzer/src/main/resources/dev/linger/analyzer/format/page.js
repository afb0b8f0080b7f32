// What every page has: the theme, the copy buttons, and figures that stay on one line.
(() => {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const use = (dark) => {
    document.documentElement.classList.toggle("dark", dark);
    dispatchEvent(new Event("theme"));
  };
  use(system.matches);
  system.addEventListener("change", () => use(system.matches));
  document.getElementById("theme").addEventListener("click", () => {
    use(!document.documentElement.classList.contains("dark"));
  });

  for (const button of document.querySelectorAll("button.copy")) {
    button.addEventListener("click", async () => {
      const lines = [...button.closest(".copyable").querySelectorAll("li:not(.fold)")].map((line) => line.dataset.name);
      try {
        await navigator.clipboard.writeText(lines.join("\n"));
        button.textContent = "Copied";
      } catch {
        button.textContent = "The browser refused";
      }
    });
    button.addEventListener("blur", () => (button.textContent = "Copy"));
  }

  const FIGURE = /(\d[\d,.]* (?:[KMGT]?B(?:\/min)?|s|min|h|days)\b)/;
  for (const element of document.querySelectorAll("h1, h2, p, ul li, li code, li b, .size, td")) {
    for (const text of [...element.childNodes].filter((node) => node instanceof Text)) {
      const span = (figure) => Object.assign(document.createElement("span"), { className: "figure", textContent: figure });
      text.replaceWith(...text.data.split(FIGURE).map((part, index) => (index % 2 ? span(part) : part)));
    }
  }
})();
