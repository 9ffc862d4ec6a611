
// Addresses. The fragment names the last thing opened: a group of wrong rows, a guideline, a row or a box in the tree.
// Each history entry keeps both the open group and the open panel, so Back finds the page as it was left.

const AREAS = { group: /^(confusion-\d+|missed-\d+|given-\d+|all-wrong)$/, panel: /^(guideline-\d+|row-\d+|box-[\d-]+)$/ };
const areaOf = (address) => Object.keys(AREAS).find((area) => AREAS[area].test(address));
const title = (...content) => el("h3", { tabindex: -1 }, content);
const missing = (address) => el("p", { class: "flag", role: "alert" }, `This report has no ${address.replace("-", " ")}. The link may be to another run's.`);

// Scroll no further than it takes to show the start of an area, and put the focus on its title.
function reveal(area) {
  const { top, height } = area.getBoundingClientRect();
  const hidden = top + Math.min(height + 16, 0.72 * innerHeight) - innerHeight;
  if (top < 0 || hidden > 0) scrollBy(0, top < 0 ? top - 16 : hidden);
  area.querySelector("h3").focus({ preventScroll: true });
}

class Views {
  constructor(trace) {
    this.explorer = new Explorer(trace, (node) => this.go(node.address, this.explorer.tree));
    // What was drawn for an address is kept, with the rows that were opened in it.
    Object.assign(this, { panel: byId("detail"), shown: {}, drawn: new Map(), left: new Map(), queue: Promise.resolve() });
    addEventListener("hashchange", () => this.route());
    document.addEventListener("click", (event) => {
      const link = event.target.closest("a[href^='#']");
      if (!link || !areaOf(link.hash.slice(1)) || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.go(link.hash.slice(1), link);
    });
    this.panel.addEventListener("keydown", (event) => event.key === "Escape" && this.leave());
  }

  // `opener` takes the focus again when the reader comes back.
  go(address, opener) {
    if (areaOf(address) === "panel" && !(opener instanceof Node && this.panel.contains(opener))) this.entrance = opener;
    if (location.hash === `#${address}`) return this.route(true);
    this.left.set(history.state?.key, { opener, page: scrollY, panel: this.panel.scrollTop });
    location.hash = address;
  }

  leave() {
    const opener = this.entrance ?? document.querySelector(".rules [aria-current]") ?? this.explorer.tree;
    (opener.isConnected === false ? this.explorer.tree : opener).focus();
  }

  route(afresh = false) {
    const address = location.hash.slice(1);
    const area = areaOf(address);
    const state = history.state ?? { group: "", panel: "", ...this.state, ...(area && { [area]: address }), key: Math.random() };
    history.replaceState((this.state = state), "");
    this.queue = this.queue.then(async () => {
      const group = await this.showGroup(state.group);
      await this.showPanel(state.panel);
      for (const link of document.querySelectorAll(".rules a, a.rows")) {
        if ([state.group, state.panel].includes(link.hash.slice(1))) link.setAttribute("aria-current", true);
        else link.removeAttribute("aria-current");
      }
      const place = !afresh && this.left.get(state.key);
      this.left.delete(state.key);
      if (place) {
        this.panel.scrollTop = place.panel;
        scrollTo(0, place.page);
        place.opener.focus({ preventScroll: true });
      } else if (area === "panel") {
        document.querySelector(".rules [aria-current]")?.scrollIntoView({ block: "nearest" });
        reveal(this.panel);
      } else if (area && group) reveal(group);
    });
    return this.queue;
  }

  async once(address, draw) {
    if (!this.drawn.has(address)) this.drawn.set(address, await draw());
    return this.drawn.get(address);
  }

  async showGroup(address) {
    const [group, all] = [byId("group"), byId("ungrouped")];
    if (group && this.shown.group !== address) {
      const isChosen = address !== "" && address !== "all-wrong";
      if (isChosen) group.replaceChildren(...(await this.once(address, () => this.drawGroup(address))));
      [group.hidden, all.hidden, this.shown.group] = [!isChosen, isChosen, address];
    }
    return group?.hidden ? all : group;
  }

  async drawGroup(address) {
    const [name, rows] = (await load("groups"))[address] ?? ["Not found", []];
    const top = fill(heading("h3", el("bdi", {}, name), rows.length), { tabindex: -1 }, []);
    const list = rows.length ? await paged(rows, async (at) => entry(await itemOf("wrong", at)), 10) : missing(address);
    return [el("div", { class: "heading" }, top, el("a", { href: "#all-wrong" }, "Show all wrong rows")), list];
  }

  async showPanel(address) {
    if (this.shown.panel === address) return;
    this.shown.panel = address;
    const [name, ...parts] = (await this.explorer.show(address)) ?? ["Not found", missing(address)];
    const back = button("Return", () => this.leave(), { title: "Return to what opened this (Esc)" });
    const hint = el("p", { class: "aside" }, "Choose a guideline to see the examples behind it.");
    const content = address ? [el("div", { class: "heading" }, title(name), back), ...parts.filter(Boolean)] : [hint];
    byId(address.startsWith("box") ? "tree-panel" : "book-panel").append(this.panel);
    this.panel.replaceChildren(...(await this.once(address, () => content)));
  }
}

// A page with no examples has nothing to trace.
(byId("data-trace") ? load("trace") : Promise.resolve()).then(async (trace) => {
  if (trace) {
    byId("levels").open = false;
    document.body.classList.add("scripts");
    await new Views(trace).route(true);
  }
  document.body.classList.add("ready");
}).catch((error) => {
  byId("canvas").replaceChildren(el("p", { class: "flag" }, "This browser cannot draw the tree. Try a newer one."));
  throw error;
});
