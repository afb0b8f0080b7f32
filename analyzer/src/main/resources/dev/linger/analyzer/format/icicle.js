// Draws each tree in the page's data as rows of buttons, with the root on top: the flame graph and the holders.
document.querySelectorAll(".icicle").forEach((section) => {
  const ROW = 20;
  const NARROWEST = 0.002;
  const FOLD = { name: "\u2026 library code", label: "\u2026 library code", own: false };
  const { unit, names, branches } = data.trees[section.dataset.tree];
  const [graph, search, matched, next, out, fold, detail] = [".graph", ".search", ".matched", ".next", ".out", ".folding", ".detail"].map(
    (selector) => section.querySelector(selector),
  );
  let root, zoomed, current, found;

  /** A run of library names keeps its first and its last. The last name of all always stays. */
  function folded(path) {
    const steps = [];
    path.forEach((name, index) => {
      const inside = [index - 1, index, index + 1].every((at) => at < path.length - 1 && path[at]?.own === false);
      if (!inside || !fold?.checked) {
        steps.push({ name, covers: [name] });
      } else if (steps.at(-1).name === FOLD) {
        steps.at(-1).covers.push(name);
      } else {
        steps.push({ name: FOLD, covers: [name] });
      }
    });
    return steps;
  }

  function build() {
    const node = (name) => ({ ...name, self: 0, suspect: 0, covers: new Map(), children: new Map() });
    const all = node({ name: "all", label: "all", own: false });
    for (const branch of branches) {
      let parent = all;
      for (const step of folded(branch.names.map((index) => names[index]))) {
        if (!parent.children.has(step.name)) {
          parent.children.set(step.name, node(step.name));
        }
        parent = parent.children.get(step.name);
        parent.suspect += branch.suspect ? branch.value : 0;
        step.covers.forEach((name) => parent.covers.set(name.name.toLowerCase()));
      }
      parent.self += branch.value;
    }
    const tree = d3.hierarchy(all, (parent) => parent.children.values()).sum((child) => child.self);
    root = zoomed = current = d3.partition()(tree.sort((a, b) => b.value - a.value));
  }

  const share = (value) => `${amount(value, unit)}${unit === "bytes" ? "" : " samples"}, ${((100 * value) / root.value).toFixed(1)}%`;
  const describe = (node) => `${node.data.name} (${share(node.value)})`;
  const isSought = (name) => search.value.trim() !== "" && name.toLowerCase().includes(search.value.trim().toLowerCase());
  const matches = (node) => [...node.data.covers.keys()].some(isSought);
  const isShown = (node) => node.value >= zoomed.value * NARROWEST;
  const percent = (x) => Math.max(0, Math.min(100, (100 * (x - zoomed.x0)) / (zoomed.x1 - zoomed.x0)));
  const buttons = () => d3.select(graph).selectAll("button");
  const buttonOf = (wanted) => buttons().filter((node) => node === wanted).node();

  function draw() {
    const nodes = [...zoomed.ancestors().slice(1).reverse(), ...zoomed.descendants().filter(isShown)];
    graph.style.height = `${(d3.max(nodes, (node) => node.depth) + 1) * ROW}px`;
    out.disabled = zoomed === root;
    buttons()
      .data(nodes)
      .join((enter) => enter.append("button").call((button) => button.append("span").append("bdi")))
      .attr("aria-label", describe)
      .attr("title", describe)
      .attr("tabindex", (node) => (node === current ? 0 : -1))
      .classed("library", (node) => !node.data.own)
      .classed("suspect", (node) => 2 * node.data.suspect > node.value)
      .classed("match", matches)
      .style("top", (node) => `${node.depth * ROW}px`)
      .style("left", (node) => `${percent(node.x0)}%`)
      .style("width", (node) => `${percent(node.x1) - percent(node.x0)}%`)
      .on("click", (_, node) => moveTo((zoomed = node)))
      .on("mouseenter focus", (_, node) => (detail.textContent = describe(node)))
      .select("bdi")
      .text((node) => node.data.label);
  }

  function moveTo(node) {
    current = node;
    draw();
    buttonOf(node).focus();
  }

  /** Brings the largest match into view. */
  function find() {
    found = root.descendants().filter(matches).sort((a, b) => b.value - a.value);
    const value = d3.sum(branches, (branch) => (branch.names.some((index) => isSought(names[index].name)) ? branch.value : 0));
    matched.value = search.value.trim() === "" ? "" : found.length === 0 ? "No matches" : `Matches: ${share(value)}`;
    next.disabled = found.length === 0;
    zoomed = root;
    current = found[0] ?? root;
    zoomed = isShown(current) ? root : current;
    reveal();
  }

  function zoomToNextMatch() {
    if (found.length > 0) {
      zoomed = current = found[(found.indexOf(zoomed) + 1) % found.length];
      reveal();
    }
  }

  function reveal() {
    draw();
    if (current !== root) {
      buttonOf(current).scrollIntoView({ block: "nearest" });
      detail.textContent = describe(current);
    }
  }

  build();
  if (!root.value) {
    graph.textContent = "Nothing live was recorded.";
    return;
  }
  graph.addEventListener("keydown", (event) => {
    const nodes = buttons().data();
    const row = nodes.filter((node) => node.depth === current.depth);
    const moves = {
      ArrowUp: () => current.parent,
      ArrowDown: () => nodes.find((node) => node.parent === current),
      ArrowLeft: () => row[row.indexOf(current) - 1],
      ArrowRight: () => row[row.indexOf(current) + 1],
      Escape: () => (zoomed = root),
    };
    if (event.key in moves) {
      event.preventDefault();
      moveTo(moves[event.key]() ?? current);
    }
  });
  search.addEventListener("input", find);
  search.addEventListener("keydown", (event) => event.key === "Enter" && zoomToNextMatch());
  next.addEventListener("click", zoomToNextMatch);
  out.addEventListener("click", () => moveTo((zoomed = root)));
  fold?.addEventListener("change", () => {
    build();
    find();
  });
  find();
});
