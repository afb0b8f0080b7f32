// A flame graph of buttons, laid out by D3, with the outermost frame on top.
(() => {
  const ROW = 20;
  const NARROWEST = 0.002;
  const { unit, names, platform, stacks } = data.flame;
  const graph = document.getElementById("flame");
  const search = document.getElementById("search");

  const frame = (name, jdk) => ({ name, jdk, own: 0, suspect: 0, children: new Map() });
  const all = frame("all", true);
  for (const stack of stacks) {
    let parent = all;
    for (const id of stack.frames) {
      if (!parent.children.has(id)) {
        parent.children.set(id, frame(names[id], platform[id]));
      }
      parent = parent.children.get(id);
      parent.suspect += stack.suspect ? stack.value : 0;
    }
    parent.own += stack.value;
  }
  const root = d3.partition()(
    d3
      .hierarchy(all, (node) => node.children.values())
      .sum((node) => node.own)
      .sort((a, b) => b.value - a.value),
  );
  if (!root.value) {
    graph.textContent = "No live samples.";
    return;
  }

  let zoomed = root;
  let current = root;
  const share = (value) => `${amount(value, unit)}${unit === "bytes" ? "" : " samples"}, ${((100 * value) / root.value).toFixed(1)}%`;
  const describe = (node) => `${node.data.name} (${share(node.value)})`;
  const matches = (node) => search.value !== "" && node.depth > 0 && node.data.name.toLowerCase().includes(search.value.toLowerCase());
  const matched = (node) => (matches(node) ? node.value : d3.sum(node.children ?? [], matched));
  const isShown = (node) => node && node.x1 > zoomed.x0 && node.x0 < zoomed.x1 && node.value >= zoomed.value * NARROWEST;
  const percent = (x) => Math.max(0, Math.min(100, (100 * (x - zoomed.x0)) / (zoomed.x1 - zoomed.x0)));

  function draw() {
    const nodes = [...zoomed.ancestors().slice(1).reverse(), ...zoomed.descendants().filter(isShown)];
    graph.style.height = `${(d3.max(nodes, (node) => node.depth) + 1) * ROW}px`;
    d3.select(graph)
      .selectAll("button")
      .data(nodes)
      .join("button")
      .text((node) => node.data.name)
      .attr("aria-label", describe)
      .attr("title", describe)
      .attr("tabindex", (node) => (node === current ? 0 : -1))
      .classed("jdk", (node) => node.data.jdk)
      .classed("suspect", (node) => 2 * node.data.suspect > node.value)
      .classed("match", matches)
      .style("top", (node) => `${node.depth * ROW}px`)
      .style("left", (node) => `${percent(node.x0)}%`)
      .style("width", (node) => `${percent(node.x1) - percent(node.x0)}%`)
      .on("click", (_, node) => moveTo((zoomed = node)))
      .on("mouseenter focus", (_, node) => (document.getElementById("frame").textContent = describe(node)));
    return nodes;
  }

  function moveTo(node) {
    current = node;
    draw();
    graph.querySelector('[tabindex="0"]').focus();
  }

  graph.addEventListener("keydown", (event) => {
    const nodes = d3.select(graph).selectAll("button").data();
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
  search.addEventListener("input", () => {
    document.getElementById("matched").value = search.value ? `Matches: ${share(matched(root))}` : "";
    draw();
  });
  draw();
})();
