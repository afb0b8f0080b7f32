// Follows the system's theme until the button is pressed.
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
})();
