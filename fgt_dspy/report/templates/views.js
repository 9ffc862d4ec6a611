
// Addresses. The fragment names the last thing opened: a group of wrong rows, a guideline or a box in the tree.
// Each history entry keeps both the open group and the open panel, so Back finds the page as it was left.

const AREAS = { group: /^(confusion-\d+|missed-\d+|given-\d+|all-wrong)$/, panel: /^(guideline-\d+|box-[\d-]+)$/ };
const areaOf = (address) => Object.keys(AREAS).find((area) => AREAS[area].test(address));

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
    Object.assign(this, { shown: {}, openers: new Map(), queue: Promise.resolve() });
    addEventListener("hashchange", () => this.route());
    document.addEventListener("click", (event) => {
      const link = event.target.closest("a[href^='#']");
      if (!link || !areaOf(link.hash.slice(1)) || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.go(link.hash.slice(1), link);
    });
    byId("detail").addEventListener("keydown", (event) => event.key === "Escape" && this.leave());
  }

  // `opener` takes the focus again when the reader comes back.
  go(address, opener) {
    this.openers.set(history.state?.key, opener);
    if (areaOf(address) === "panel" && !byId("detail").contains(opener instanceof Node ? opener : null)) this.entrance = opener;
    if (location.hash === `#${address}`) this.route(true);
    else location.hash = address;
  }

  leave() {
    const opener = this.entrance ?? document.querySelector(".rules [aria-current]") ?? this.explorer.tree;
    (opener.isConnected === false ? this.explorer.tree : opener).focus();
  }

  route(afresh = false) {
    const address = location.hash.slice(1);
    const area = areaOf(address);
    const isNew = afresh || !history.state;
    const state = history.state ?? { group: "", panel: "", ...this.state, ...(area && { [area]: address }), key: Math.random() };
    history.replaceState((this.state = state), "");
    this.queue = this.queue.then(async () => {
      const group = await this.showGroup(state.group);
      await this.showPanel(state.panel);
      for (const link of document.querySelectorAll(".rules a, a.rows")) {
        if ([state.group, state.panel].includes(link.hash.slice(1))) link.setAttribute("aria-current", true);
        else link.removeAttribute("aria-current");
      }
      const target = area === "panel" ? byId("detail") : area && group;
      const opener = this.openers.get(state.key);
      if (!isNew && opener && opener.isConnected !== false) opener.focus();
      else if (target?.querySelector("h3")) reveal(target);
    });
    return this.queue;
  }

  async showGroup(address) {
    const [group, all] = [byId("group"), byId("ungrouped")];
    if (group && this.shown.group !== address) {
      const [title, rows] = (address && (await load("groups"))[address]) || [];
      if (rows) {
        const list = await paged(rows, async (at) => entry(await itemOf("wrong", at)), 10);
        const name = fill(heading("h3", el("bdi", {}, title), rows.length), { tabindex: -1 }, []);
        group.replaceChildren(el("div", { class: "heading" }, name, el("a", { href: "#all-wrong" }, "Show all wrong rows")), list);
      }
      [group.hidden, all.hidden, this.shown.group] = [!rows, Boolean(rows), address];
    }
    return group?.hidden ? all : group;
  }

  async showPanel(address) {
    if (this.shown.panel === address) return;
    this.shown.panel = address;
    const [title, ...parts] = (await this.explorer.show(address)) ?? [];
    const back = button("Return", () => this.leave(), { title: "Return to what opened this (Esc)" });
    const top = title && el("div", { class: "heading" }, el("h3", { tabindex: -1 }, title), back);
    byId("detail").replaceChildren(top ?? el("p", { class: "aside" }, "Choose a guideline, or a box in the tree."), ...parts.filter(Boolean));
  }
}

load("trace").then(async (trace) => {
  byId("levels").open = false;
  document.body.classList.add("scripts");
  await new Views(trace).route(true);
  document.body.classList.add("ready");
}).catch((error) => {
  byId("canvas").replaceChildren(el("p", { class: "flag" }, "This browser cannot draw the tree. Try a newer one."));
  throw error;
});
