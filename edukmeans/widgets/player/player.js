// The element behind every stepper, playground, slider, figure and quiz.
//
// It plays the show in its `data-show` by itself. For the rest, its host sets `python`, and sets it
// again whenever the state changes:
//   state: "absent", "loading" or "ready". What needs Python is hidden while it is absent.
//   note:  why it is absent, or how far it has loaded.
//   ask:   a function from a request's JSON to a promise of what `Player.answer` returns for it.
import { clamp, keepInTab, keptInTab, make, refuseOldBrowser, setProse, unpack } from "./browser.js";
import { updateControls } from "./controls.js";
import { Details } from "./details.js";
import { pictureLayout } from "./layout.js";
import { Playground } from "./playground.js";
import { Requests } from "./requests.js";
import { Transport } from "./transport.js";
import { View } from "./view.js";

const FETCH_ORDER = [0, 1, -1, 2, -2, 3, -3, 4, -4]; // frames to fetch, from the current one
const HEIGHT_IN_A_FRAME = 800; // CSS pixels. A frame inside another page grows to hold the player.

const box = (className, properties = {}) => make("div", { className, ...properties });

export class Player extends Transport {
  views = [];
  requests = new Requests(this);
  ready = new Promise((resolve) => (this.markReady = resolve)); // once it has been painted

  constructor() {
    super();
    // A host may have set `python` before this class was defined, and that would hide the setter.
    this.link = this.python;
    delete this.python;
  }

  get python() {
    return this.link ?? { state: "absent" };
  }

  set python(link) {
    this.link = link;
    if (this.nav) this.pythonChanged();
  }

  get hasPython() {
    return this.python.state !== "absent";
  }

  connectedCallback() {
    if (refuseOldBrowser(this)) return;
    super.connectedCallback();
    this.listen(this, "keydown", (event) => this.onKey(event));
    if (!this.packed) this.loadPacked(this.dataset.show, Number(this.dataset.frame ?? 0));
  }

  /** Load a packed show, unless it is already there, or a newer one is. */
  loadPacked(packed, frame) {
    if (packed && packed !== this.packed) {
      this.packed = packed;
      this.loading = unpack(packed).then((show) => {
        if (!this.show && show.layout === "form") {
          // After a reload, a quiz comes back with its question and all that was typed.
          // A host that makes a new one on each visit names it, in `data-name`.
          this.formKey = `edukmeans.form.${this.dataset.name ?? packed}`;
          this.load(keptInTab(this.formKey) ?? show, frame);
        } else if (!this.show || show.revision > this.show.revision) {
          this.load(show, frame);
        }
      });
    }
    return this.loading;
  }

  load(show, frame = this.frame) {
    if (this.formKey) keepInTab(this.formKey, show);
    const stages = JSON.stringify(show.views.map((view) => [view.stage, view.heading]));
    this.setShow(show);
    if (!this.nav) this.build();
    this.play(false);
    this.updateParts();
    if (stages !== this.stages) this.mountViews();
    this.stages = stages;
    this.go(frame, false);
    this.markReady();
  }

  build() {
    const { layout } = this.show;
    this.buildNav();
    this.dataset.layout = layout;
    if (layout === "playground") this.playground = new Playground(this);
    this.details = new Details(this);
    this.controls = { above: box("controls"), beside: box("controls beside"), below: box("controls"), inNav: box("controls") };
    this.page = box("prose");
    this.pictures = box("pictures");
    this.captions = box("captions");
    this.note = box("note", { role: "status" });
    this.feedback = box("prose", { role: "status" });
    this.nav.append(this.controls.inNav, ...Object.values(this.details.buttons));
    if (this.playground) this.nav.append(this.fullButton);
    // A click anywhere gives this box the keyboard, which would otherwise go to the page.
    const whole = box("whole", { tabIndex: -1 });
    this.shadowRoot.append(whole);
    whole.append(
      this.controls.above,
      this.page,
      make("div", { className: "body" }, this.pictures, this.controls.beside),
      this.controls.below,
      this.nav,
      this.captions,
      this.note,
      this.details.element,
      this.feedback,
    );
  }

  /** Where a control stands, as a key of `this.controls`. */
  placeOf({ kind }) {
    const { layout } = this.show;
    if (layout === "playground" || kind === "menu" || kind === "picture") return "above";
    if (kind === "slider") return "beside";
    return kind === "button" ? "inNav" : "below";
  }

  /** Bring all but the pictures up to date with the show, and with whether there is a Python. */
  updateParts() {
    const { show, playground, hasPython } = this;
    let controls = hasPython ? show.controls : [];
    if (playground) controls = controls.map((each) => (each.name === "data" ? playground.withEarlierDrawings(each) : each));
    const isBehind = this.requests.waiting.length > 1;
    for (const [place, parent] of Object.entries(this.controls)) {
      const here = controls.filter((control) => this.placeOf(control) === place);
      updateControls(parent, here, (control, value) => this.onControl(control, value), isBehind);
    }
    for (const part of ["page", "feedback"]) {
      if (this[part].source !== show[part]) setProse(this[part], show[part] ?? "");
      this[part].source = show[part];
    }
    const isEditable = Boolean(playground) && hasPython;
    this.toggleAttribute("data-editable", isEditable);
    this.stepping.hidden = show.length === 1 && !isEditable;
    this.fullButton.hidden = !isEditable && !this.isFull;
    // With no Python, the playground's caption would invite a press that does nothing.
    this.captions.hidden = "description" in show || (Boolean(playground) && !hasPython && show.length === 1);
    this.details.updateButtons();
    this.updateNote();
  }

  pythonChanged() {
    this.updateParts();
    if (this.carries(this.frame)) this.fetchNearbyFrames();
    else this.go(this.frame);
  }

  /** The one line that says why something is missing, or what the player is waiting for. */
  updateNote() {
    this.note.textContent = this.noteText() ?? "";
  }

  noteText() {
    const { show, python, requests } = this;
    if (requests.waiting.length && python.state === "loading") return python.note;
    if (requests.isLate) return show.words.busy;
    if (this.problem) return this.problem;
    if (this.playground?.couldNotStore) return show.words.not_stored;
    const notes = [];
    if (this.hasPython && this.playground?.hidesDrawings) notes.push(show.words.find_drawings);
    if (this.hasSkipped && python.state !== "ready") notes.push(show.words.skipping);
    if (!this.hasPython && (show.formulas || show.controls.length)) notes.push(python.note);
    return notes.join(" ");
  }

  onControl(control, value) {
    // While requests are waiting, one of them may be about to enable the control.
    const isDisabled = this.show.controls.find(({ name }) => name === control.name)?.disabled;
    if (isDisabled && !this.requests.waiting.length) return;
    if (this.playground?.openEarlierDrawing(control, value)) return;
    const onlyTheLatestCounts = control.kind === "slider" || control.kind === "text";
    this.change("control", { name: control.name, value }, { topic: onlyTheLatestCounts && control.name });
  }

  /** Ask Python for something that changes the show. */
  async change(ask, details, options) {
    this.play(false);
    await this.requests.send(ask, details, options);
    if (this.playground && !this.playground.isPressed) this.playground.keepDrawing();
  }

  /** Make the canvases for new axes or new points. The playground keeps the ones that it has. */
  mountViews() {
    const { views, description } = this.show;
    if (this.playground && this.views.length) {
      this.views[0].restage(views[0].stage);
    } else {
      const hadFocus = this.pictures.matches(":focus-within");
      this.views = views.map(({ stage }, v) => this.newView(stage, v));
      this.pictures.replaceChildren(...views.map(({ heading }, v) =>
        make("section", {}, make("h3", { textContent: heading }), make("ol"), this.views[v].element),
      ));
      this.captions.replaceChildren(...views.map(() => box("caption", { role: "status" })));
      if (hadFocus) this.views[0].canvas.focus();
    }
    if (description) {
      this.pictures.setAttribute("role", "img");
      this.pictures.setAttribute("aria-label", description);
    }
    this.refit(true);
  }

  newView(stage, v) {
    const { look, words, formulas, length } = this.show;
    const view = new View(stage, look, words);
    if (this.playground || length > 1 || formulas) {
      view.canvas.tabIndex = 0;
      view.onrest = () => view.sheetFor(this.sceneOf(v, this.frame + 1)?.colours); // ready for Next
      view.curve?.canvas.addEventListener("click", (event) => this.jump(view.frameAt(event)));
    }
    if (this.playground) {
      view.help = words.drawing_keys;
      this.playground.listenTo(view);
    } else if (formulas) {
      view.help = words.keys;
      this.listenForPoints(view);
    }
    return view;
  }

  listenForPoints(view) {
    const { canvas } = view;
    canvas.onpointermove = canvas.onpointerdown = (event) => {
      view.point(view.pointAt(event));
      canvas.style.cursor = view.pointed !== null && this.hasPython ? "pointer" : "";
    };
    canvas.onpointerleave = (event) => {
      if (event.pointerType !== "touch") view.point(null); // A finger leaves as soon as it is lifted.
    };
    canvas.onblur = () => view.point(null);
    canvas.onclick = () => this.details.explainPoint(view, view.pointed);
  }

  fit() {
    const room = this.pictures.parentElement.clientWidth || 800;
    const screenHeight = window.self === window.top ? this.screenHeight : HEIGHT_IN_A_FRAME;
    const layout = pictureLayout(this.show, room, screenHeight, this.isFull ? this.freeHeight() : undefined);
    this.style.setProperty("--columns", layout.columns);
    this.style.setProperty("--picture-width", `${layout.width}px`);
    this.toggleAttribute("data-narrow", layout.curve !== "beside");
    for (const view of this.views) view.fit(layout.width, layout.height, this.theme, layout.curve);
  }

  /** In full screen, the height that the controls and two lines of caption leave. */
  freeHeight() {
    const lineHeight = parseFloat(getComputedStyle(this).lineHeight);
    return this.clientHeight - this.controls.above.offsetHeight - this.nav.offsetHeight - 4 * lineHeight;
  }

  /** The scene of view v at a frame. The shorter of two runs waits at its end. */
  sceneOf(v, index) {
    const view = this.show.views[v];
    return view.scenes[Math.min(index, view.length - 1)];
  }

  carries(index) {
    return this.show.views.every((_, v) => this.sceneOf(v, index));
  }

  get canFetch() {
    return this.python.state === "ready" && !this.requests.isLate;
  }

  /** If Python cannot supply a frame now, go on to the next one that the show carries. */
  go(index, glide = true) {
    let frame = clamp(index, 0, this.show.length - 1);
    const direction = frame < this.frame ? -1 : +1;
    while (!this.canFetch && !this.carries(frame)) {
      frame += direction; // The first and last frames are always carried.
      this.hasSkipped = true;
      this.updateNote();
    }
    super.go(frame, glide);
    this.fetchNearbyFrames();
  }

  async fetchNearbyFrames() {
    const { show } = this;
    const isMissing = (index) => index >= 0 && index < show.length && !this.carries(index);
    const index = FETCH_ORDER.map((offset) => this.frame + offset).find(isMissing);
    if (index === undefined || this.isFetching || !this.canFetch) return;
    this.isFetching = true;
    const answer = await this.requests.send("scenes", { index });
    this.isFetching = false;
    if (!answer) return;
    if (show === this.show) {
      this.addScenes(answer);
      if (index === this.frame) this.present(true);
    }
    this.fetchNearbyFrames();
  }

  present(glide) {
    const { show, frame } = this;
    this.counter.textContent = `${show.words.frame} ${frame} / ${show.length - 1}`;
    if (!this.carries(frame)) return; // It is on its way.
    show.views.forEach(({ stage, heading }, v) => {
      const scene = this.sceneOf(v, frame);
      this.views[v].show(scene, glide);
      const steps = stage.steps.map((text, n) =>
        make("li", { "aria-current": n + 1 === scene.step && "step" }, make("b", { textContent: n + 1 }), text),
      );
      if (show.layout === "stepper") this.pictures.children[v].querySelector("ol").replaceChildren(...steps);
      const title = show.views.length > 1 ? `${heading} · ${scene.title}` : scene.title;
      const alerts = scene.alerts.map((textContent) => box("alert", { textContent }));
      this.captions.children[v].replaceChildren(make("b", { textContent: title }), " ", scene.caption, ...alerts);
    });
    this.details.fill();
  }

  onKey(event) {
    const [target] = event.composedPath();
    if (!this.nav || event.isComposing) return;
    if (event.key === "Enter" && target.matches('input[type="text"]')) {
      this.controls.inNav.querySelector(".primary")?.click();
    }
    if (target.matches("input, select, textarea, .panels *") || this.stepping.hidden) return;
    const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
    if (isUndo && this.playground) {
      event.preventDefault();
      return this.onControl({ name: "undo" }, true);
    }
    const view = this.views.find((each) => each.canvas === target);
    if (!view) this.pressKey(event);
    else if (this.playground && this.hasPython) this.pressKey(event, this.playground.keyActions(view, event));
    else this.pressKey(event, this.pointKeyActions(view));
  }

  pointKeyActions(view) {
    const count = this.show.formulas ? view.pointCount : 0;
    if (!count) return { " ": () => this.togglePlay() };
    return {
      ArrowDown: () => view.point(((view.pointed ?? -1) + 1) % count),
      ArrowUp: () => view.point(((view.pointed ?? 0) - 1 + count) % count),
      Enter: () => this.details.explainPoint(view, view.pointed),
      Escape: () => view.point(null),
      " ": () => this.togglePlay(),
    };
  }
}
