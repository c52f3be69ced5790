// One run's picture and curve. It glides from scene to scene, and knows which point is pointed at.
import { GRID, Painter, entries, mix } from "./paint.js";

const GLIDE = 420; // milliseconds

export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children);
  return element;
}

/** The marks part of the way from one list to another. Those without a partner fade. */
function between(from, to, t) {
  if (t >= 1) return to;
  const left = new Map(from.map((mark) => [mark.key, mark]));
  const marks = to.map((mark) => {
    const old = left.get(mark.key);
    left.delete(mark.key);
    if (!old) return { ...mark, alpha: mark.alpha * t };
    const moved = { ...mark, alpha: old.alpha + t * (mark.alpha - old.alpha) };
    for (const part of ["xy", "offset", "pixels"]) {
      if (mark[part] && old[part]?.length === mark[part].length) moved[part] = mix(old[part], mark[part], t);
    }
    return moved;
  });
  for (const mark of left.values()) {
    if (mark.alpha * (1 - t) > 0.004) marks.push({ ...mark, alpha: mark.alpha * (1 - t) });
  }
  return marks;
}

export class View {
  constructor(stage, look, words) {
    Object.assign(this, { stage, look, words, pointed: null, chosen: null, cursor: null });
    this.canvas = make("canvas", { className: "main", tabIndex: 0, role: "img" });
    this.tip = make("div", { className: "tip", hidden: true, role: "status" });
    this.main = new Painter(this.canvas, stage.main, look);
    this.element = make("div", { className: "plots" }, make("div", {}, this.canvas, this.tip));
    if (stage.curve) {
      this.curve = new Painter(make("canvas", { className: "curve" }), stage.curve, look);
      this.element.append(this.curve.canvas);
    }
  }

  /** Keep these canvases for another stage, so that a drag or the keyboard's focus goes on. */
  restage(stage) {
    Object.assign(this, { stage, scene: null, pointed: null, chosen: null });
    [this.main.panel, this.curve.panel] = [stage.main, stage.curve];
    return this;
  }

  /** Fit into a box, with the curve beside the picture or, if `stacked`, under it. */
  fit(width, height, theme, stacked) {
    const { main, curve, stage } = this;
    const under = curve && stacked ? 128 : 0;
    main.fit(curve && !stacked ? width * 0.62 : width, height - under, theme, { shape: stage.shape });
    const unit = Math.min(main.unit, 1.5);
    if (stacked) curve?.fit(Math.min(width, Math.max(main.width, 400)), under, theme, { unit: 1 });
    else curve?.fit(Math.min(width - main.width - 10, main.width), main.height, theme, { unit });
    this.element.classList.toggle("stacked", stacked);
    this.sheets = new Map();
    this.from = null;
    if (this.scene) this.show(this.scene, false);
  }

  /** Each table's dots are painted once. A blend of colours is then a blend of two sheets. */
  sheetFor(table) {
    if (!this.sheets.has(table)) this.sheets.set(table, this.main.dots(this.stage, table));
    if (this.sheets.size > 4) this.sheets.delete(this.sheets.keys().next().value);
    return this.sheets.get(table) ?? this.sheetFor(table);
  }

  show(scene, glide) {
    const still = !glide || !this.drawn || matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.from = still ? null : this.drawn; // a second click sets off from wherever things are now
    if (this.from?.dots === this.blended) this.blended = null;
    if (!glide) this.blended = null;
    Object.assign(this, { scene, started: performance.now() - 16 });
    this.canvas.setAttribute("aria-label", `${scene.title} ${scene.caption} ${this.keys ?? ""}`);
    this.draw();
    this.describe();
  }

  draw() {
    cancelAnimationFrame(this.request);
    const { scene, from, stage } = this;
    const t = from ? 1 - (1 - Math.min(1, (performance.now() - this.started) / GLIDE)) ** 3 : 1;
    const dots = this.sheetFor(scene.colours);
    this.drawn = {
      marks: between(from?.marks, scene.marks, t),
      curve: between(from?.curve, scene.curve, t),
      until: t < 1 ? from.until + t * (scene.until - from.until) : scene.until,
      dots: t < 1 && from.dots !== dots ? this.blend(from.dots, dots, t) : dots,
    };
    this.main.draw([...stage.main.marks, ...this.drawn.marks, ...this.rings()], this.drawn.dots, stage.layer);
    this.curve?.draw([...stage.curve.marks.map((mark) => this.soFar(mark)), ...this.drawn.curve]);
    if (t < 1) this.request = requestAnimationFrame(() => this.draw());
    else if (from) {
      this.from = null;
      this.onrest?.();
    }
  }

  soFar(mark) {
    const { until } = this.drawn;
    if (mark.kind !== "symbols") return { ...mark, until };
    return { ...mark, xy: mark.xy.filter((_, n) => mark.xy[n - (n % 2)] <= until + 2) };
  }

  blend(from, to, t) {
    const sheet = (this.blended ??= this.main.sheet());
    sheet.resetTransform();
    for (const [source, alpha, operation] of [[from, 1 - t, "copy"], [to, t, "lighter"]]) {
      Object.assign(sheet, { globalAlpha: alpha, globalCompositeOperation: operation });
      sheet.drawImage(source.canvas, 0, 0);
    }
    return sheet;
  }

  place(i) {
    return this.stage.points.slice(2 * i, 2 * i + 2);
  }

  row(i) {
    return this.stage.rows?.[i] ?? i;
  }

  rings() {
    const size = Math.max(14, this.stage.dot_size + 8);
    const ring = { ...this.look.mark, kind: "symbols", hollow: true, layer: 9, width: 2, size };
    return [
      this.chosen !== null && { ...ring, xy: this.place(this.chosen), edge: "accent", shape: "square" },
      this.pointed !== null && { ...ring, xy: this.place(this.pointed), edge: "ink" },
      this.cursor && { ...ring, xy: this.cursor, edge: "accent", size: 24 },
    ].filter(Boolean);
  }

  /** The point within reach of a pointer, or null. */
  pointAt(event) {
    const [[x, y], { points }, { box }] = [this.main.locate(event), this.stage, this.main];
    let [found, reach] = [null, event.pointerType === "touch" ? 26 : 14];
    for (let i = 0; i < points.length; i += 2) {
      const gap = Math.hypot((points[i] - x) * box.width, (points[i + 1] - y) * box.height) / GRID;
      if (gap < reach) [found, reach] = [i / 2, gap];
    }
    return found;
  }

  point(i) {
    if (i === this.pointed || !this.scene) return;
    this.pointed = i;
    this.draw();
    this.describe();
  }

  describe() {
    const { pointed: i, scene, tip, main, words } = this;
    tip.hidden = i === null;
    if (tip.hidden) return;
    const label = scene.colours?.labels?.[i];
    const joined = label === undefined ? "" : ` · ${words.cluster} ${label}`;
    tip.replaceChildren(make("b", { textContent: `${words.point} ${this.row(i)}${joined}` }));
    for (const table of [scene.colours, scene.distances].filter((each) => each?.values)) {
      tip.append(make("div", { className: "what", textContent: table.name }));
      for (const [j, value] of entries(table, i)) {
        const swatch = make("i", { style: `background: ${main.theme.css(j)}` });
        const text = table.decimals < 0 || table.decimals > 8
          ? (value / 10 ** table.decimals).toExponential(2)
          : (value / 10 ** table.decimals).toFixed(table.decimals);
        tip.append(make("div", {}, swatch, make("span", { textContent: j }), text));
      }
    }
    const [x, y] = [main.x(this.place(i)[0]), main.y(this.place(i)[1])];
    const left = x > main.width / 2 ? x - tip.offsetWidth - 16 : x + 16;
    const top = Math.max(0, Math.min(y - tip.offsetHeight / 2, main.height - tip.offsetHeight));
    Object.assign(tip.style, { left: `${Math.max(0, left)}px`, top: `${top}px` });
  }

  /** The frame that stands nearest to a pointer on the curve. */
  frameAt(event) {
    const [x] = this.curve.locate(event);
    const gaps = this.stage.frames.map((at) => Math.abs(at - x));
    return gaps.indexOf(Math.min(...gaps));
  }
}
