
// One round's tree. It draws as many levels as stay large enough to hit, and zooms in for the rest.

const ROW = 46;
const TARGET = 25;
const BOX = 22;
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Link a round's nodes. Each has the `leaves` under it, and the number of `examples` that those hold.
function grow(round, number) {
  const levels = [];
  round.names = round.stages.map(([name]) => name);
  const node = (height) => ([rules, dropped, note, below], index) => {
    const address = `box-${number}-${height}-${index + 1}`;
    const made = { round, height, index, address, rules, dropped, note, children: below.map((at) => levels[height - 1][at]) };
    if (height) return made;
    const [title, outcome, entry, rows] = round.leaves[index];
    return Object.assign(made, { title, outcome, entry, rows });
  };
  round.stages.forEach(([, nodes], height) => levels.push(nodes.map(node(height))));
  const root = levels.at(-1)[0];
  // The pages that checked the draft are no part of its tree. They join the last list.
  if (root.height) root.children.push(...levels[0].filter((leaf) => leaf.outcome === "held" && !root.children.includes(leaf)));
  for (const each of levels.flat()) {
    for (const child of each.children) child.parent = each;
    each.leaves = each.height ? each.children.flatMap((child) => child.leaves) : [each];
    each.examples = each.leaves.reduce((sum, leaf) => sum + (leaf.rows.length || 1), 0);
  }
  return Object.assign(round, { levels, root });
}

function titleOf({ round, height, index, title }) {
  return title ?? round.names[height] + (round.levels[height].length > 1 ? `, list ${count(index + 1)}` : "");
}

class Tree {
  constructor(outcomes, open) {
    Object.assign(this, { outcomes, open, canvas: byId("canvas"), lit: new Set(), marks: new Map() });
    this.canvas.addEventListener("keydown", (event) => this.key(event));
    new ResizeObserver(() => {
      // Drawing changes the height, so it waits for the next frame and heeds only the width.
      if (this.top && this.canvas.clientWidth !== this.width) requestAnimationFrame(() => this.draw());
    }).observe(this.canvas);
  }

  show(top, cursor = top) {
    Object.assign(this, { top, cursor });
    this.draw();
  }

  // The rows to draw, and the nodes with nothing drawn below them, from left to right. Each of those needs a slot.
  rows(room) {
    const rows = [[this.top]];
    let ends = [this.top];
    for (let next = this.top.children; next.length; next = next.flatMap((node) => node.children)) {
      const wider = ends.flatMap((node) => (node.children.length ? node.children : [node]));
      if (wider.length * TARGET > room && ends.length > 1) break;
      rows.push(next);
      ends = wider;
    }
    return [rows, ends];
  }

  draw() {
    const hadFocus = this.canvas.contains(document.activeElement);
    this.width = this.canvas.clientWidth;
    const narrow = this.width < 600;
    const gutter = narrow ? 0 : 124;
    const [rows, ends] = this.rows(this.width - gutter);
    const pitch = Math.max(TARGET, (this.width - gutter) / ends.length);
    const place = new Map(ends.map((node, at) => [node, gutter + pitch * (at + 0.5)]));
    for (const node of rows.toReversed().flat().filter((each) => !place.has(each))) {
      place.set(node, (place.get(node.children[0]) + place.get(node.children.at(-1))) / 2);
    }
    const bottom = rows.at(-1).filter((node) => node.children.length);
    const folded = bottom.length > 0;
    const [width, height] = [Math.floor(gutter + pitch * ends.length), ROW * (rows.length + folded) - 14];
    const [edges, litEdges, labels, boxes] = [[], [], [], []];
    this.marks.clear();
    this.drawn = rows;
    if (!place.has(this.cursor)) this.cursor = this.top;
    rows.forEach((nodes, depth) => {
      const y = ROW * depth + 18;
      // The last list of a level may be short, and so close to its neighbour.
      const gaps = nodes.slice(1).map((node, at) => place.get(node) - place.get(nodes[at]));
      const room = gaps.reduce((a, b) => Math.min(a, b), 48);
      if (!narrow) labels.push(svg("text", { class: "tick", y: y + 4 }, this.top.round.names[nodes[0].height]));
      for (const node of nodes) {
        const x = place.get(node);
        boxes.push(this.box(node, x, y, room));
        if (!depth) continue;
        const [from, upper, lower] = [place.get(node.parent), y - ROW + BOX / 2, y - BOX / 2];
        const middle = (upper + lower) / 2;
        const path = `M${from} ${upper}C${from} ${middle} ${x} ${middle} ${x} ${lower}`;
        (this.lit.has(node) && this.lit.has(node.parent) ? litEdges : edges).push(path);
      }
    });
    if (folded && !narrow) labels.push(svg("text", { class: "tick", y: ROW * rows.length + 14 }, `${this.top.round.names[0]} below`));
    const bars = bottom.map((node) => this.bar(node, place.get(node), ROW * rows.length - 14, pitch));
    const lines = [svg("path", { class: "edge", d: edges.join("") }), svg("path", { class: "edge lit", d: litEdges.join("") })];
    const frame = { width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "The gather tree" };
    this.canvas.replaceChildren(svg("svg", frame, lines, labels, bars, boxes));
    this.canvas.classList.toggle("tracing", this.lit.size > 0);
    this.caption(folded);
    if (hadFocus) this.marks.get(this.cursor).focus({ preventScroll: true });
  }

  box(node, x, y, room) {
    const width = Math.min(node.height ? 44 : BOX, room - 3);
    const lit = this.lit.has(node);
    const about = node.height ? `from ${plural(node.examples, "example")}` : this.outcomes[node.outcome];
    const label = `${titleOf(node)}: ${plural(node.rules.length, "guideline")}, ${about.toLowerCase()}`;
    const number = String(node.rules.length);
    const mark = svg(
      "g",
      {
        class: `node ${node.outcome ?? "merge"}${lit ? " lit" : ""}${node === this.opened ? " opened" : ""}`,
        transform: `translate(${x} ${y})`,
        role: "button",
        tabindex: node === this.cursor ? 0 : -1,
        "aria-label": label + (lit ? ", on the path" : ""),
        click: () => this.choose(node),
      },
      svg("title", {}, label),
      svg("rect", { class: "hit", x: -room / 2, y: -ROW / 2 + 7, width: room, height: ROW - 14 }),
      svg("rect", { class: "box", x: -width / 2, y: -BOX / 2, width, height: BOX, rx: Math.min(5, width / 4) }),
      node.height > 0 && number.length * 7 + 3 <= width && svg("text", { y: 4, "text-anchor": "middle" }, number),
    );
    this.marks.set(node, mark);
    return mark;
  }

  // The examples under a box that is not unfolded: their shares by outcome, or the share on the path.
  bar(node, x, y, pitch) {
    const { leaves } = node;
    const kindOf = (leaf) => (!this.lit.size ? leaf.outcome : this.lit.has(leaf) ? "lit" : "rest");
    const width = Math.min(44, pitch - 3);
    const parts = [svg("rect", { class: "hit", x: x - TARGET / 2, y, width: TARGET, height: 44 })];
    for (const kind of [...Object.keys(this.outcomes), "lit", "rest"]) {
      const height = (44 * leaves.filter((leaf) => kindOf(leaf) === kind).length) / leaves.length;
      if (height) parts.push(svg("rect", { class: kind, x: x - width / 2, y, width, height }));
      y += height;
    }
    const title = svg("title", {}, `${plural(node.examples, "example")}: zoom in`);
    return svg("g", { class: "bar", "aria-hidden": true, click: () => this.choose(node) }, title, parts);
  }

  caption(folded) {
    const { top } = this;
    const all = plural(top.round.root.examples, "example");
    const range = top.parent ? `${titleOf(top)}: ${count(top.examples)} of ${all}` : all;
    const zoomTo = (node) => () => {
      this.show(node, top);
      this.focus();
    };
    byId("zoom").replaceChildren(
      el("span", { class: "aside" }, range + (folded ? ". Choose a box in the lowest row to zoom in." : "")),
      ...(top.parent ? [button("Up a level", zoomTo(top.parent)), button("Whole tree", zoomTo(top.round.root))] : []),
    );
  }

  choose(node) {
    this.cursor = node;
    this.open(node);
  }

  // Mark a node as open, zooming so that both it and what went into it are drawn.
  mark(node) {
    this.opened = node;
    const isDrawn = () => this.marks.has(node) && node.children.every((child) => this.marks.has(child));
    this.show(this.top, node);
    if (!isDrawn()) this.show(node.children.length ? node : (node.parent ?? node), node);
  }

  focus(options) {
    const mark = this.marks.get(this.cursor);
    mark.focus({ preventScroll: true });
    if (!options?.preventScroll) mark.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  key(event) {
    const node = [...this.marks].find(([, mark]) => mark === event.target)?.[0];
    if (!node || event.altKey || event.ctrlKey || event.metaKey) return;
    const row = this.drawn.find((nodes) => nodes.includes(node));
    const moves = {
      ArrowLeft: row[row.indexOf(node) - 1],
      ArrowRight: row[row.indexOf(node) + 1],
      ArrowUp: node.parent,
      ArrowDown: node.children.find((child) => this.lit.has(child)) ?? node.children[0],
      Home: row[0],
      End: row.at(-1),
    };
    const next = moves[event.key];
    if (event.key === "Enter" || event.key === " ") this.choose(node);
    else if (!(event.key in moves)) return;
    else if (next) {
      this.show(this.marks.has(next) ? this.top : next === node.parent ? next : node, next);
      this.focus();
    }
    event.preventDefault();
  }
}
