// What a stepper and a deck of slides share: a show from Python, and Back, Next, Play and a slider.
import { Theme } from "./paint.js";
import { make } from "./view.js";

export const STYLE = "";
const BEAT = 1100; // milliseconds between frames, in play

/** The colour of the nearest background behind an element. */
function paperBehind(element) {
  for (let each = element; each; each = each.parentElement ?? each.getRootNode().host) {
    const colour = getComputedStyle(each).backgroundColor;
    const [r, g, b, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
    if (colour.startsWith("rgb") && alpha > 0.5) return [r, g, b];
  }
  const [text] = getComputedStyle(element.parentElement ?? element).color.match(/[\d.]+/g) ?? [0];
  return text > 140 ? [30, 30, 30] : [255, 255, 255]; // a clear page with light text is a dark one
}

export class Transport extends HTMLElement {
  at = 0;

  /** Listen for as long as the element is in the page. */
  connectedCallback() {
    this.listening = new AbortController();
    const refit = () => this.show && this.refit();
    const observers = [new ResizeObserver(() => requestAnimationFrame(refit)), new MutationObserver(refit)];
    observers[0].observe(this);
    for (const page of [document.body, document.documentElement]) observers[1].observe(page, { attributes: true });
    this.listening.signal.onabort = () => observers.forEach((observer) => observer.disconnect());
    this.listen(window, "resize", refit);
    this.listen(document, "load", refit, true); // a theme's style sheet has arrived
    this.listen(matchMedia("(prefers-color-scheme: dark)"), "change", refit);
  }

  disconnectedCallback() {
    this.listening?.abort();
    if (this.nav) this.play(false);
  }

  listen(target, type, listener, capture = false) {
    target.addEventListener(type, listener, { capture, signal: this.listening.signal });
  }

  /** Take in a show's tables and scenes, where each mark is sent without its default values. */
  absorb({ tables, scenes }) {
    const whole = (marks) => marks.map((mark) => ({ ...this.show.look.mark, ...mark }));
    this.tables = { ...tables, ...this.tables };
    this.show.views.forEach((view, v) => {
      for (const panel of [view.stage.main, view.stage.curve]) if (panel) panel.marks = whole(panel.marks);
      for (const [index, scene] of Object.entries(scenes[v])) {
        const [colours, distances] = [this.tables[scene.colours], this.tables[scene.distances]];
        (view.scenes ??= {})[index] = { ...scene, marks: whole(scene.marks), curve: whole(scene.curve), colours, distances };
      }
    });
  }

  /** Make the shadow tree, around the row of buttons. */
  furnish(arrange) {
    const { words } = this.show;
    const button = (textContent, onclick, className = "") => make("button", { textContent, onclick, className });
    this.back = button(words.back, () => this.step(-1));
    this.next = button(words.next, () => this.step(+1), "primary");
    this.playButton = button(words.play, () => this.play(!this.timer), "play");
    this.slider = make("input", { type: "range", min: 0, "aria-label": words.frame });
    this.slider.oninput = () => this.jump(this.slider.valueAsNumber);
    this.place = make("output");
    this.nav = make("nav", {}, this.back, this.next, this.playButton, this.slider, this.place);
    this.attachShadow({ mode: "open" }).append(make("style", { textContent: STYLE }), ...arrange(button));
  }

  /** Repaint if the room, the pixel density or the theme is not what it was. */
  refit(always = false) {
    const paper = paperBehind(this.backdrop ?? this);
    const room = [this.clientWidth, window.innerHeight, window.devicePixelRatio, paper].join();
    if (room === this.room && !always) return;
    this.room = room;
    this.theme = new Theme(this.show.look, paper);
    for (const name of Object.keys(this.theme.inks)) this.style.setProperty(`--${name}`, this.theme.css(name));
    this.toggleAttribute("data-dark", this.theme.dark);
    this.fit();
  }

  step(by) {
    this.jump(this.at + by);
  }

  jump(index) {
    this.play(false);
    this.go(index);
  }

  go(index, glide = true) {
    const last = this.show.length - 1;
    this.at = Math.max(0, Math.min(last, index));
    Object.assign(this.slider, { max: last, value: this.at });
    // Not `disabled`, which would drop the keyboard's focus onto the notebook.
    this.back.setAttribute("aria-disabled", this.at === 0);
    this.next.setAttribute("aria-disabled", this.at === last);
    this.playButton.setAttribute("aria-disabled", last === 0);
    if (this.at === last) this.play(false);
    this.present(glide);
  }

  play(on, beat = this.show.beat ?? BEAT) {
    clearInterval(this.timer);
    this.timer = null;
    if (on && this.show.length > 1) {
      this.go(this.at === this.show.length - 1 ? 0 : this.at + 1);
      if (this.at < this.show.length - 1) this.timer = setInterval(() => this.go(this.at + 1), beat);
    }
    this.playButton.textContent = this.show.words[this.timer ? "pause" : "play"];
  }

  /** Act on a key, from the usual ones and `more`. */
  press(event, more) {
    const actions = {
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(+1),
      Home: () => this.jump(0),
      End: () => this.jump(Infinity),
      p: () => this.play(!this.timer),
      ...more,
    };
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
