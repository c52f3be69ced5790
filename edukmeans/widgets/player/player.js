// The element behind every stepper, playground and slider. It plays what it carries with no kernel.
import { updateControls } from "./controls.js";
import { links, unpack } from "./link.js";
import { GRID } from "./paint.js";
import { Transport } from "./transport.js";
import { View, make } from "./view.js";

const AHEAD = 4; // frames to fetch on each side of the current one

export class Player extends Transport {
  queue = [];
  views = [];

  connectedCallback() {
    if (this.closest(".ek-bridge")) return; // a widget that is displayed only to make its link
    super.connectedCallback();
    this.listen(window, "edukmeans-link", () => this.follow());
    // JupyterLab hears keys before we do, unless this is set. Saving and running stay its own.
    const theirs = (event) => event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
    this.listen(window, "keydown", (event) => this.toggleAttribute("data-lm-suppress-shortcuts", !theirs(event)), true);
    this.listen(this, "keydown", (event) => theirs(event) || event.stopPropagation());
    this.listen(this, "keydown", (event) => this.onKey(event));
    if (!this.show) this.at = Number(this.dataset.frame ?? 0);
    this.follow();
  }

  get link() {
    return links.get(this.dataset.key);
  }

  /** Catch up with Python's show and frame or, with no link, load the show that we carry. */
  async follow() {
    const model = this.link?.model;
    const packed = model?.get("show") ?? this.packed ?? this.dataset.show;
    if (packed && packed !== this.packed) {
      const loading = (this.loading = unpack((this.packed = packed)));
      const show = await loading;
      if (loading !== this.loading) return;
      this.loading = null;
      this.load(show, this.link?.model.get("frame") ?? this.at);
    } else if (this.show && !this.loading) {
      if (model && model.get("frame") !== this.at) this.go(model.get("frame"));
      else if (!model && !this.carries(this.at)) this.go(this.at);
    }
    if (model && this.show) this.say("");
  }

  load(show, frame) {
    const stages = JSON.stringify(show.views.map((view) => [view.stage, view.heading]));
    Object.assign(this, { show, tables: {}, asked: new Set() });
    this.absorb(show);
    if (!this.nav) this.build();
    this.play(false);
    updateControls(this.controls, show.controls, (name, value) => this.act({ ask: "control", name, value }));
    this.nav.hidden = show.length === 1 && !show.drawable;
    this.tools.hidden = !show.formulas;
    if (!show.formulas) this.open(null);
    if (stages !== this.stages) this.mount();
    this.stages = stages;
    this.go(frame, false);
  }

  build() {
    const { words, layout, drawable } = this.show;
    this.furnish((button) => {
      const toggle = (name) => Object.assign(button(words[name], () => this.open(this.panel === name ? null : name)), { name });
      this.tools = make("span", { className: "tools" }, toggle("formula"), toggle("arithmetic"));
      this.number = make("input", { type: "number", min: 0, value: 0, oninput: () => this.fillPanels() });
      this.chooser = make("label", { hidden: true }, make("span", { textContent: words.point }), this.number);
      for (const name of ["controls", "pictures", "captions", "panels"]) this[name] = make("div", { className: name });
      this.note = make("div", { className: "note", role: "status" });
      this.nav.append(layout === "in_row" ? this.controls : "", this.tools);
      const top = make("div", { className: layout }, layout === "in_row" ? "" : this.controls, this.pictures);
      return [top, this.nav, this.captions, this.note, this.chooser, this.panels];
    });
    this.open(null);
    if (drawable || layout === "beside") setTimeout(() => this.link || this.say(words.needs_python), 2000);
  }

  /** New canvases, for new axes or new points. */
  mount() {
    const { views, look, words, drawable } = this.show;
    const old = this.views;
    this.views = views.map(({ stage }, v) => {
      if (drawable && old[v]) return old[v].restage(stage);
      const view = new View(stage, look, words);
      view.keys = words[drawable ? "pad_keys" : "keys"];
      view.onrest = () => view.sheetFor(this.sceneOf(v, this.at + 1)?.colours); // ready for Next
      view.curve?.canvas.addEventListener("click", (event) => this.jump(view.frameAt(event)));
      if (drawable) this.drawOn(view);
      else if (stage.points.length && this.show.formulas) this.pointOn(view);
      return view;
    });
    const focused = old.some((view) => view.canvas === this.shadowRoot.activeElement);
    if (this.views.some((view, v) => view !== old[v])) {
      this.pictures.replaceChildren(...views.map(({ heading }, v) => {
        const title = heading ? make("h3", { textContent: heading }) : "";
        return make("section", {}, title, make("ol"), this.views[v].element);
      }));
      if (focused) this.views[0].canvas.focus();
    }
    this.refit(true);
  }

  fit() {
    const [count, { layout, drawable }] = [this.views.length, this.show];
    const width = Math.min(this.clientWidth || 800, 1100);
    const columns = width < 560 ? 1 : count;
    const beside = layout === "beside" && width >= 700 ? 350 : 0;
    const each = (width - beside - 14 * (columns - 1)) / columns;
    const stacked = count > 1 || each < 620;
    // The caption must fit on the screen too. A frame inside another page grows to hold us.
    const screen = window.self === window.top ? window.innerHeight : 800;
    const spare = screen - (count > 1 ? 268 : drawable ? 305 : 290);
    const height = Math.max(stacked ? 370 : 280, Math.min(spare, stacked ? 500 : 430));
    this.style.setProperty("--columns", columns);
    this.toggleAttribute("data-narrow", stacked);
    for (const view of this.views) view.fit(each, height, this.theme, stacked);
  }

  /** The shorter of two runs waits at its end. */
  sceneOf(v, index) {
    const view = this.show.views[v];
    return view.scenes[Math.min(index, view.length - 1)];
  }

  carries(index) {
    return this.show.views.every((_, v) => this.sceneOf(v, index));
  }

  go(index, glide = true) {
    const wanted = Math.max(0, Math.min(this.show.length - 1, index));
    let at = wanted;
    if (!this.link || this.late) {
      const way = wanted < this.at ? -1 : +1; // the first and last frames are always carried
      while (!this.carries(at)) at += way;
      if (at !== wanted) this.say(this.show.words.skipping);
    }
    super.go(at, glide);
    if (this.link && this.link.model.get("frame") !== this.at) this.link.setFrame(this.at);
    this.fetchAround();
  }

  async fetchAround() {
    const { show, at, asked } = this;
    const near = Array.from({ length: 2 * AHEAD + 1 }, (_, n) => at + (n % 2 ? (n + 1) / 2 : -n / 2));
    const index = near.find((i) => i >= 0 && i < show.length && !this.carries(i) && !asked.has(i));
    if (index === undefined || this.fetching || !this.link) return;
    asked.add(index);
    this.fetching = true;
    const more = await this.ask({ ask: "scenes", index }, () => this.carries(this.at) || this.go(this.at));
    this.fetching = false;
    if (more && show === this.show) {
      this.absorb(more);
      if (index === this.at) this.present(true);
    }
    if (more) this.fetchAround();
  }

  present(glide) {
    const { show, at } = this;
    this.place.textContent = `${show.words.frame} ${at} / ${show.length - 1}`;
    if (!this.carries(at)) return; // it is on its way
    const scenes = show.views.map((_, v) => this.sceneOf(v, at));
    scenes.forEach((scene, v) => {
      this.views[v].show(scene, glide);
      this.pictures.children[v].querySelector("ol").replaceChildren(...show.views[v].stage.steps.map((text, n) =>
        make("li", { "aria-current": n + 1 === scene.step ? "step" : "false" }, make("b", { textContent: n + 1 }), text),
      ));
      const caption = this.captions.children[v] ?? this.captions.appendChild(make("div", { className: "caption", role: "status" }));
      const alerts = scene.alerts.map((textContent) => make("div", { className: "alert", textContent }));
      caption.replaceChildren(make("b", { textContent: scene.title }), " ", scene.caption, ...alerts);
    });
    this.fillPanels();
  }

  say(text) {
    this.note.textContent = text;
  }

  /** Python's answer. With none, one line says what is needed. */
  async ask(request, late = () => {}) {
    const { needs_python: line } = this.show.words;
    const answer = await this.link?.ask(request, () => {
      this.late = true;
      this.say(line);
      late();
    });
    if (this.late || !answer || answer.problem) this.say(answer ? (answer.problem ?? "") : line);
    this.late = false;
    return answer?.problem ? null : answer;
  }

  /** Send changes one at a time. Those that pile up meanwhile are merged, so a drag never lags. */
  async act(request) {
    this.play(false);
    const last = this.queue.length > 1 && this.queue.at(-1);
    if (last?.path && request.path) last.path.push(...request.path);
    else if (last?.name && last.name === request.name) last.value = request.value;
    else this.queue.push(request);
    if (this.queue[0] !== request) return;
    while (this.queue.length) {
      await this.ask(this.queue[0]);
      this.queue.shift();
    }
  }

  open(panel) {
    this.panel = panel;
    for (const button of this.tools.children) button.setAttribute("aria-expanded", button.name === panel);
    this.chooser.hidden = panel !== "arithmetic";
    this.panels.replaceChildren();
    this.fillPanels();
  }

  async fillPanels() {
    const { show, at, panel } = this;
    const row = Math.max(0, Math.round(this.number.valueAsNumber) || 0);
    for (const view of this.views) {
      const i = view.stage.rows?.indexOf(row) ?? row;
      const chosen = panel === "arithmetic" && i >= 0 && i < view.stage.points.length / 2 ? i : null;
      if (chosen === view.chosen) continue;
      view.chosen = chosen;
      if (view.scene) view.draw();
    }
    if (!panel || !this.carries(at) || this.working) return;
    let pages = show.views.map((_, v) => show.formulas[this.sceneOf(v, at).formula]);
    if (panel === "arithmetic") {
      this.working = true;
      pages = (await this.ask({ ask: "arithmetic", index: at, row }))?.pages ?? [];
      this.working = false;
      const moved = at !== this.at || panel !== this.panel || row !== Math.max(0, Math.round(this.number.valueAsNumber) || 0);
      if (moved) return this.fillPanels();
    }
    // Python escapes whatever a user wrote, before it becomes this HTML.
    this.panels.replaceChildren(...pages.map((innerHTML) => make("div", { innerHTML, tabIndex: 0 })));
  }

  choose(view, i) {
    if (i === null) return;
    this.number.value = view.row(i);
    this.open("arithmetic");
  }

  pointOn(view) {
    const { canvas } = view;
    canvas.onpointermove = canvas.onpointerdown = (event) => {
      view.point(view.pointAt(event));
      canvas.style.cursor = view.pointed === null ? "" : "pointer";
    };
    canvas.onpointerleave = (event) => event.pointerType === "touch" || view.point(null);
    canvas.onblur = () => view.point(null);
    canvas.onclick = (event) => this.choose(view, view.pointAt(event));
  }

  drawOn(view) {
    const { canvas } = view;
    canvas.classList.add("pad");
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId); // the release arrives even outside the picture
      [view.cursor, view.held] = [null, true];
      view.point(null);
      this.touch("down", view.main.locate(event));
    };
    canvas.onpointermove = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) this.touch("move", view.main.locate(event));
      else view.point(view.pointAt(event));
    };
    canvas.onlostpointercapture = () => (view.held = false);
    canvas.onpointerleave = () => view.point(null);
    canvas.onblur = () => {
      [view.cursor, view.held] = [null, false];
      view.draw();
    };
  }

  touch(phase, [x, y]) {
    this.act({ ask: "pointer", path: [[phase, x / GRID, y / GRID]] });
  }

  /** In the playground, the arrows move a ring, and Enter presses or lets go where it is. */
  padKeys(view, far) {
    const move = (across, up) => () => {
      const stride = GRID / (far ? 10 : 50);
      const [x, y] = view.cursor ?? [GRID / 2, GRID / 2];
      view.cursor = [x + across * stride, y + up * stride].map((value) => Math.max(0, Math.min(GRID, value)));
      if (view.held) this.touch("move", view.cursor);
      view.draw();
    };
    const press = () => {
      view.cursor ??= [GRID / 2, GRID / 2];
      view.held = !view.held;
      if (view.held) this.touch("down", view.cursor);
    };
    return { ArrowLeft: move(-1, 0), ArrowRight: move(1, 0), ArrowUp: move(0, 1), ArrowDown: move(0, -1), Enter: press, " ": press };
  }

  onKey(event) {
    const [target] = event.composedPath();
    const view = this.views.find((each) => each.canvas === target);
    if (!this.show || target.matches("input, select, .panels *")) return;
    if (!view) return this.press(event, {});
    if (this.show.drawable) return this.press(event, this.padKeys(view, event.shiftKey));
    const n = this.show.formulas ? view.stage.points.length / 2 : 0;
    const turn = (by) => () => n && view.point(((view.pointed ?? Math.min(0, -by)) + by + n) % n);
    this.press(event, {
      ArrowDown: turn(+1),
      ArrowUp: turn(-1),
      Enter: () => this.choose(view, view.pointed),
      Escape: () => view.point(null),
      " ": () => this.play(!this.timer),
    });
  }
}
