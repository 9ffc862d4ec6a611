
// The panel: a guideline with the examples behind it, a row, or a box with what went in and what came out.

class Explorer {
  constructor({ rules, prompt, rows, drops, rounds, outcomes }, open) {
    Object.assign(this, { prompt, rows, drops });
    // Guidelines are numbered from 1.
    this.rules = [{ parents: [] }, ...rules.map(([text, parents, about, examples]) => ({ text, parents, about, examples }))];
    this.rounds = rounds.map((round, at) => grow(round, at + 1));
    this.nodes = this.rounds.flatMap((round) => round.levels.flat());
    for (const node of this.nodes) {
      for (const id of [...node.rules, ...node.dropped]) this.rules[id].home ??= node;
    }
    // A rejected merge also names its inputs as parents, but they did not go into it.
    this.rules.forEach((rule, id) => {
      if (rule.home?.dropped.includes(id)) return;
      for (const parent of rule.parents) this.rules[parent].heir ??= id;
    });
    this.tree = new Tree(outcomes, open);
    this.first = this.rounds.findLast((round) => round.kept && round.root.rules.length) ?? this.rounds.at(-1);
    byId("drawing").hidden = !this.first;
  }

  // Mark what an address names in the tree, and give a title and the parts of its panel, or null if it names nothing.
  async show(address) {
    const id = Number(address.match(/^guideline-(\d+)$/)?.[1]);
    const row = Number(address.match(/^row-(\d+)$/)?.[1]);
    const node = this.nodes.find((each) => each.address === address);
    if (node) return this.openNode(node);
    if (id && this.rules[id]) return this.follow(id);
    Object.assign(this.tree, { lit: new Set(), opened: null });
    if (this.first) this.showRound(this.tree.top?.round ?? this.first);
    return row && row <= this.rows ? this.row(row - 1) : null;
  }

  showRound(round) {
    if (this.rounds.length > 1) {
      this.tabs ??= this.rounds.map((each) => byId("rounds").appendChild(button(each.name, () => this.showRound(each))));
      this.rounds.forEach((each, at) => {
        this.tabs[at].setAttribute("aria-pressed", each === round);
        this.tabs[at].classList.toggle("lit", each.levels[0].some((leaf) => this.tree.lit.has(leaf)));
      });
    }
    this.tree.show(round.root);
  }

  ancestry(id) {
    const found = new Set([id]);
    for (const each of found) for (const parent of this.rules[each].parents) found.add(parent);
    return found;
  }

  // The nodes that hold the guideline, and those below them that hold one that went into it.
  path(id, ancestry) {
    const feeds = (node) => node.rules.some((each) => ancestry.has(each));
    const holders = this.nodes.filter((node) => node.rules.includes(id) || node.dropped.includes(id));
    const born = holders.length ? this.rounds.indexOf(holders[0].round) : this.rounds.length;
    const earlier = this.rounds.slice(0, born).filter((round) => round.kept && feeds(round.root));
    const lit = new Set([...holders, ...earlier.map((round) => round.root)]);
    for (const node of lit) for (const child of node.children.filter(feeds)) lit.add(child);
    return lit;
  }

  light(id, ancestry) {
    const lit = this.path(id, ancestry);
    Object.assign(this.tree, { lit, opened: null });
    const rounds = [...lit].filter((node) => !node.height).map((leaf) => leaf.round);
    const shown = this.tree.top?.round ?? this.first;
    const round = rounds.includes(shown) ? shown : (this.rounds.findLast((each) => rounds.includes(each)) ?? this.rules[id].home?.round ?? shown);
    this.showRound(round);
    // A guideline that ended low in a large tree has no box in sight from the root.
    const highest = [...lit].findLast((node) => node.round === round && !lit.has(node.parent));
    if (highest?.parent && !this.tree.marks.has(highest)) this.tree.show(highest.parent, highest);
  }

  async follow(id) {
    const rule = this.rules[id];
    if (this.first) this.light(id, this.ancestry(id));
    const inPrompt = id <= this.prompt;
    return [
      `Guideline ${id}, ${inPrompt ? "in the prompt" : "not in the prompt"}`,
      el("p", { class: "chosen", dir: "auto" }, rule.text),
      el("p", { class: "aside" }, rule.about, rule.home && [" · First in ", this.toBox(rule.home)]),
      !inPrompt && id in this.drops && el("p", { class: "flag" }, this.drops[id]),
      !inPrompt && rule.heir && el("p", {}, toGuideline(rule.heir, "Follow what it became")),
      await this.section("Examples behind it", rule.examples, (at) => this.example(at), 5),
      await this.section("Made from", rule.parents, (parent) => el("li", {}, this.link(parent)), 5, "written"),
    ];
  }

  async row(at) {
    const [tag, text, note, fields] = await itemOf("examples", at);
    return [tag, el("p", { class: "aside" }, note), fieldList([["Input", [text]], ...fields])];
  }

  toBox(node) {
    return el("a", { href: `#${node.address}` }, titleOf(node) + (this.rounds.length > 1 ? ` (${node.round.name})` : ""));
  }

  link(id, note = this.rules[id].about) {
    return toGuideline(id, this.rules[id].text, el("span", { class: "note" }, note));
  }

  async section(title, items, draw, first, kind) {
    return items.length > 0 && el("div", {}, heading("h4", title, items.length), await paged(items, draw, first, kind));
  }

  async example(at) {
    return entry(await itemOf("examples", at));
  }

  async openNode(node) {
    if (this.tree.top?.round !== node.round) this.showRound(node.round);
    this.tree.mark(node);
    const parts = await (node.height ? this.merge(node) : this.leaf(node));
    return [titleOf(node), node.note && el("p", { class: "flag" }, node.note), ...parts];
  }

  async leaf(node) {
    const [tag, text, note, fields] = await itemOf(node.rows.length ? "pages" : "examples", node.entry);
    const written = (id) => el("li", {}, this.link(id, node.dropped.includes(id) ? this.drops[id] : undefined));
    return [
      el("p", { class: "aside" }, node.rows.length ? `${note} · ${tag}` : note),
      fieldList([...(text ? [["Input", [text]]] : []), ...fields]),
      (await this.section("Guidelines that it gave", [...node.rules, ...node.dropped], written, 10, "written")) ||
        el("p", { class: "aside" }, "It gave no guideline."),
      await this.section("Rows on this page", node.rows, (at) => this.example(at), 5),
    ];
  }

  // Each guideline that came out, or was dropped, beside those that went into it. Those that changed come first.
  async merge(node) {
    const origins = new Map(node.children.flatMap((child) => child.rules.map((id) => [id, child])));
    const inputsOf = (id) => (origins.has(id) ? [id] : this.rules[id].parents.flatMap((parent) => (origins.has(parent) || this.rules[parent].home ? [parent] : inputsOf(parent))));
    const steps = [...node.rules, ...node.dropped].map((id) => {
      const inputs = [...new Set(inputsOf(id))];
      const isDropped = !node.rules.includes(id);
      return { id, inputs, isDropped, isSame: !isDropped && inputs[0] === id };
    });
    const nameOf = (child) => (child.height && child.round.levels[child.height].length > 1 ? `list ${count(child.index + 1)}` : titleOf(child));
    const draw = ({ id, inputs, isDropped, isSame }) => {
      const alike = Map.groupBy(inputs, (each) => this.rules[each].text);
      const from = (each) => (origins.has(each) ? nameOf(origins.get(each)) : "an earlier list");
      const went = [...alike.values()].map((same) => this.link(same[0], `From ${same.map(from).join(", ")}`));
      const result = isDropped && inputs[0] === id ? el("p", { class: "note" }, this.drops[id]) : this.link(id, isDropped ? this.drops[id] : isSame ? "Unchanged" : undefined);
      return el("li", {}, el("div", { class: "in" }, went.length ? went : el("p", { class: "note" }, "Written at this step")), el("div", { class: "out" }, result));
    };
    const names = [heading("h4", "What went in", origins.size), heading("h4", "What came out", node.rules.length)];
    return [
      el("p", { class: "aside" }, `${plural(node.children.length, "list")}, from ${plural(node.examples, "example")}.`),
      el("div", { class: "flow-names" }, names),
      await paged(steps.sort((a, b) => a.isSame - b.isSame), draw, 10, "flow"),
    ];
  }
}
