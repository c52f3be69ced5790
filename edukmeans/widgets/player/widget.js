// What Jupyter loads. A widget's model makes a link to Python, and each player finds its own link.
import { make, unpack } from "./browser.js";
import { Player } from "./player.js";

const TAG = "edukmeans-player";
const LINK_EVENT = "edukmeans-link";
const LINK_WAIT = 3000; // milliseconds that a new output waits for its model

// Every output has its own copy of this script, so they share the links through the window.
globalThis.edukmeansLinks ??= new Map();
const links = globalThis.edukmeansLinks;
const announce = () => window.dispatchEvent(new Event(LINK_EVENT));

/** The way to one `PlayerWidget` of widgets/jupyter.py. */
class KernelLink {
  waiting = new Map();
  isClosed = false;

  constructor(model) {
    this.model = model;
    model.on("msg:custom", (reply) => this.receive(reply));
    for (const event of ["change:show", "change:frame"]) model.on(event, announce);
    for (const event of ["comm_live_update", "comm:close"]) model.on(event, () => this.close());
    links.set(model.get("key"), this);
    announce();
  }

  /** A private player's show is not in the model, so the other views learn of it from here. */
  receive(reply) {
    this.waiting.get(reply.ticket)?.(reply);
    if (!reply.is_private) return;
    this.privateShow = reply.show;
    announce();
  }

  get show() {
    return this.privateShow ?? this.model.get("show");
  }

  close() {
    this.isClosed = true;
    if (links.get(this.model.get("key")) === this) links.delete(this.model.get("key"));
    for (const resolve of this.waiting.values()) resolve(null);
    announce();
  }

  /** Python's reply, or null if it has gone. */
  async ask(request) {
    if (this.isClosed) return null;
    const ticket = Math.random();
    const reply = await new Promise((resolve) => {
      this.waiting.set(ticket, resolve);
      this.tryTo(() => this.model.send({ ...request, ticket }));
    });
    this.waiting.delete(ticket);
    return reply;
  }

  setFrame(frame) {
    if (this.model.get("frame") === frame) return;
    this.tryTo(() => {
      this.model.set("frame", frame);
      this.model.save_changes();
    });
  }

  tryTo(send) {
    try {
      send();
    } catch {
      this.close(); // The kernel has gone.
    }
  }
}

class JupyterPlayer extends Player {
  connectedCallback() {
    if (this.closest(".ek-bridge")) return; // This view is displayed only to make the link.
    super.connectedCallback();
    if (!this.listening || !this.dataset.key) return; // A report's player has no key.
    // JupyterLab hears keys before we do, unless this is set. Saving and running stay its own.
    const isJupyters = ({ key, ctrlKey, metaKey, shiftKey }) =>
      ((ctrlKey || metaKey) && key !== "z") || (shiftKey && key === "Enter");
    this.listen(window, "keydown", (event) => this.toggleAttribute("data-lm-suppress-shortcuts", !isJupyters(event)), true);
    this.listen(this, "keydown", (event) => {
      if (!isJupyters(event)) event.stopPropagation();
    });
    this.listen(this, "drawn", () => this.kernel?.ask({ ask: "save_drawing" }));
    this.listen(window, LINK_EVENT, () => this.followKernel());
    this.linkWait ??= new Promise((resolve) => {
      this.endWait = resolve;
      setTimeout(resolve, LINK_WAIT);
    }).then(() => {
      this.hasWaited = true;
      this.followKernel();
    });
    this.followKernel();
  }

  get kernel() {
    return links.get(this.dataset.key);
  }

  /** Catch up with Python's show and frame. With no kernel, look for a drawing that was saved. */
  async followKernel() {
    const { kernel } = this;
    if (kernel) this.endWait();
    const saved = document.querySelector(`[data-drawing-of="${this.dataset.key}"]`)?.dataset.saved;
    await this.loadPacked(kernel?.show ?? saved);
    if (!this.show) return;
    if (!kernel) this.playground?.adoptDrawing();
    if (kernel && !this.hasBeenLinked) this.returnToView();
    this.hasBeenLinked ||= Boolean(kernel);
    let state = this.hasWaited ? "absent" : "loading";
    if (this.kernel) state = "ready";
    if (state !== this.link?.state) {
      const note = state === "absent" ? this.show.words.no_kernel : "";
      this.python = { state, note, ask: (request) => this.askKernel(request) };
    }
    const wanted = this.kernel?.model.get("frame") ?? this.frame;
    if (wanted !== this.frame) this.go(wanted);
  }

  /** Shift+Enter scrolls to the next cell. If that is tall, the new picture has just left the screen. */
  returnToView() {
    const wasJustRun = this.closest(".jp-Cell")?.nextElementSibling?.matches(".jp-mod-active");
    const { top, bottom } = this.getBoundingClientRect();
    const isNear = bottom > -this.screenHeight && top < this.screenHeight;
    if (wasJustRun && isNear) this.scrollIntoView({ block: "nearest" });
  }

  async askKernel(request) {
    await this.linkWait;
    const reply = await this.kernel?.ask(JSON.parse(request));
    if (!reply) return "null";
    const answer = await unpack(reply.answer);
    await this.loadPacked(reply.show, answer.frame);
    return JSON.stringify(answer);
  }

  /** The user may step on while a show is being unpacked, so the model's frame is read only now. */
  load(show, frame = this.kernel?.model.get("frame")) {
    super.load(show, frame);
  }

  go(index, glide) {
    super.go(index, glide);
    // Until the element has caught up with the model, the model's frame is the one that counts.
    if (this.python.state === "ready") this.kernel?.setFrame(this.frame);
  }
}

if (!customElements.get(TAG)) customElements.define(TAG, JupyterPlayer);

export default {
  initialize({ model }) {
    const link = new KernelLink(model);
    if (document.querySelector(".jp-Notebook")) link.ask({ ask: "drop_bridge" });
    return () => link.close();
  },
  render({ model, el }) {
    el.append(make(TAG, { "data-key": model.get("key") }));
  },
};
