// The canvas painter. It draws marks and dots as Python described them, and works nothing out.
// Positions are whole numbers from 0 to GRID across a panel. Sizes are in points.

export const GRID = 10000;
const FONT = 'system-ui, "Segoe UI", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif';
const DARK_INKS = { ink: "#e6e9ee", muted: "#aab4c0", faint: "#737f8d", accent: "#fb923c" };

const parse = (code) => [1, 3, 5].map((at) => parseInt(code.slice(at, at + 2), 16));
export const mix = (a, b, t) => a.map((value, n) => value + t * (b[n] - value));
const css = ([r, g, b]) => `rgb(${r | 0} ${g | 0} ${b | 0})`;

/** The colours for one background. */
export class Theme {
  constructor(look, paper) {
    this.dark = paper[0] + paper[1] + paper[2] < 380;
    const inks = Object.entries({ ...look.inks, ...(this.dark && DARK_INKS) });
    this.inks = { ...Object.fromEntries(inks.map(([name, code]) => [name, parse(code)])), paper };
    this.palette = look.palette.map(parse).map((rgb) => {
      const dim = this.dark && rgb[0] + rgb[1] + rgb[2] < 300;
      return dim ? mix(rgb, [255, 255, 255], 0.22) : rgb;
    });
  }

  rgb(colour, tint = 0) {
    const own = this.inks[colour] ?? this.palette[colour % this.palette.length];
    return mix(own, this.inks[tint > 0 ? "paper" : "ink"], Math.abs(tint));
  }

  css(colour, tint) {
    return css(this.rgb(colour, tint));
  }
}

/** Point i's entries in a table, as [cluster, value]. */
export function entries(table, i) {
  return table.values.map((column, m) => [table.order?.[m][i] ?? m, column[i]]);
}

export class Painter {
  constructor(canvas, panel, look) {
    Object.assign(this, { canvas, panel, look, context: canvas.getContext("2d") });
  }

  /** Fit the axes into a box of CSS pixels. With `shape`, they keep that height ÷ width. */
  fit(width, height, theme, { shape, unit }) {
    const { context, panel } = this;
    const margins = (scale) => {
      this.type = Math.max(11.5, 11 * scale);
      context.font = `${this.type}px ${FONT}`;
      const ticks = Math.max(0, ...panel.y.ticks.map(([, text]) => context.measureText(text).width));
      const top = panel.headroom * Math.max(scale, shape ? 0 : 1) + 4;
      return [ticks + (panel.y.label ? 1.5 * this.type : 0) + 10, top, 2.9 * this.type + 4];
    };
    let [left, top, bottom, across, up] = [];
    this.unit = unit ?? 1;
    for (let pass = 0; pass < 3; pass++) {
      [left, top, bottom] = margins(this.unit);
      [across, up] = [Math.max(40, width - left - 12), Math.max(30, height - top - bottom)];
      if (shape) [across, up] = [Math.min(across, up / shape), Math.min(up, across * shape)];
      this.unit = unit ?? Math.max(0.72, Math.min(across / this.look.size[0], up / this.look.size[1]));
    }
    Object.assign(this, { theme, box: { left, top, width: across, height: up } });
    [this.width, this.height] = [Math.ceil(left + across + 12), Math.ceil(top + up + bottom)];
    this.ratio = window.devicePixelRatio || 1;
    this.canvas.width = Math.round(this.width * this.ratio);
    this.canvas.height = Math.round(this.height * this.ratio);
    Object.assign(this.canvas.style, { width: `${this.width}px`, height: `${this.height}px` });
  }

  x(value) {
    return this.box.left + (value / GRID) * this.box.width;
  }

  y(value) {
    return this.box.top + (1 - value / GRID) * this.box.height;
  }

  /** Where a pointer event is, on the panel's grid. */
  locate(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const [x, y] = [event.clientX - left - this.box.left, event.clientY - top - this.box.top];
    return [(GRID * x) / this.box.width, GRID * (1 - y / this.box.height)];
  }

  /** An empty sheet as large as the canvas, that is drawn on in CSS pixels. */
  sheet() {
    const { width, height } = this.canvas;
    const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    context.scale(this.ratio, this.ratio);
    return context;
  }

  /** Draw the marks in their layers, with the sheet of dots at `dotLayer`. */
  draw(marks, dots, dotLayer) {
    const { context } = this;
    context.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    context.clearRect(0, 0, this.width + 1, this.height + 1);
    this.axes();
    const all = dots ? [...marks, { kind: "sheet", layer: dotLayer + 0.5, alpha: 1, dots }] : marks;
    for (const mark of [...all].sort((a, b) => a.layer - b.layer)) {
      context.save();
      if (!mark.outside) {
        const { left, top, width, height } = this.box;
        const right = Math.min(left + width, this.x(mark.until ?? GRID));
        context.beginPath();
        context.rect(left, top, right - left, height);
        context.clip();
      }
      context.globalAlpha = mark.alpha;
      context.beginPath();
      if (mark.dots) this.sheetOfDots(mark.dots);
      else {
        context.fillStyle = context.strokeStyle = this.theme.css(mark.colour, mark.tint);
        context.lineWidth = mark.width * this.unit;
        context.lineJoin = "round";
        this[mark.kind](mark);
      }
      context.restore();
    }
  }

  sheetOfDots(sheet) {
    this.context.resetTransform();
    this.context.drawImage(sheet.canvas, 0, 0);
  }

  axes() {
    const { context, panel, theme, type } = this;
    const { left, top, width, height } = this.box;
    const bottom = top + height;
    const rule = (x, y, across, down) => context.fillRect(Math.round(x), Math.round(y), across, down);
    context.save();
    context.fillStyle = theme.css("faint");
    rule(left, bottom, width, 1);
    if (panel.y.ticks.length) rule(left - 1, top, 1, height);
    for (const [at] of panel.x.ticks) rule(this.x(at), bottom, 1, 4);
    for (const [at] of panel.y.ticks) rule(left - 4, this.y(at), 4, 1);
    Object.assign(context, { font: `${type}px ${FONT}`, fillStyle: theme.css("muted") });
    Object.assign(context, { textAlign: "right", textBaseline: "middle" });
    const spaced = (ticks, room, needed) => ticks.filter((_, n) => room / ticks.length > needed || n % 2 === 0);
    for (const [at, text] of spaced(panel.y.ticks, height, type)) context.fillText(text, left - 7, this.y(at));
    context.textAlign = "center";
    const widest = Math.max(0, ...panel.x.ticks.map(([, text]) => context.measureText(text).width));
    for (const [at, text] of spaced(panel.x.ticks, width, widest + 4)) {
      context.fillText(text, this.x(at), bottom + 6 + type / 2);
    }
    context.fillStyle = theme.css("ink");
    context.fillText(panel.x.label, left + width / 2, bottom + 2.3 * type, width + 20);
    context.rotate(-Math.PI / 2);
    context.fillText(panel.y.label, -top - height / 2, 0.65 * type, height + 2 * Math.min(top, 30));
    context.restore();
  }

  trace({ xy }) {
    for (let n = 0; n < xy.length; n += 2) this.context.lineTo(this.x(xy[n]), this.y(xy[n + 1]));
  }

  stroke(mark) {
    const { context } = this;
    if (mark.edge !== null) {
      context.save();
      context.strokeStyle = this.theme.css(mark.edge);
      context.lineWidth += 1.6 * this.unit;
      context.globalAlpha *= 0.8;
      context.stroke();
      context.restore();
    }
    context.setLineDash(mark.dash.map((length) => length * this.unit));
    context.stroke();
  }

  line(mark) {
    this.trace(mark);
    this.stroke(mark);
  }

  area(mark) {
    this.trace(mark);
    this.context.fill();
  }

  ellipse(mark) {
    const [x, y, ax, ay, bx, by] = mark.xy.map((value, n) => (n % 2 ? this.y(value) : this.x(value)));
    for (let n = 0; n < 90; n++) {
      const [c, s] = [Math.cos((n * Math.PI) / 45), Math.sin((n * Math.PI) / 45)];
      this.context.lineTo(x + c * (ax - x) + s * (bx - x), y + c * (ay - y) + s * (by - y));
    }
    this.context.closePath();
    this.stroke(mark);
  }

  outline(context, shape, x, y, size) {
    const corners = this.look.shapes[shape];
    context.beginPath();
    if (!corners.length) context.arc(x, y, size / 2, 0, 2 * Math.PI);
    for (const [across, up] of corners) context.lineTo(x + across * size, y - up * size);
    context.closePath();
  }

  symbols(mark) {
    const { context } = this;
    if (mark.edge !== null) context.strokeStyle = this.theme.css(mark.edge);
    for (let n = 0; n < mark.xy.length; n += 2) {
      this.outline(context, mark.shape, this.x(mark.xy[n]), this.y(mark.xy[n + 1]), mark.size * this.unit);
      if (!mark.hollow) context.fill();
      if (mark.edge !== null) context.stroke();
    }
  }

  text(mark) {
    const { context } = this;
    const scale = Math.max(this.unit, 1);
    const x = this.x(mark.xy[0]) + mark.offset[0] * scale;
    const y = this.y(mark.xy[1]) - mark.offset[1] * scale;
    const room = mark.align === "left" ? this.width - x : this.width;
    context.font = `${mark.size * scale * 1.08}px ${FONT}`;
    Object.assign(context, { textAlign: mark.align, textBaseline: "middle", lineWidth: 3 });
    if (mark.edge !== null) {
      context.strokeStyle = this.theme.css(mark.edge);
      context.strokeText(mark.text, x, y, room);
    }
    context.fillText(mark.text, x, y, room);
  }

  image({ xy, pixels, columns, colour, tint }) {
    const snap = (value) => Math.round(value * this.ratio) / this.ratio;
    const [blank, full] = [this.theme.rgb("ink", 0.94), this.theme.rgb(colour, tint)];
    const x = (c) => snap(this.x(xy[0] + ((xy[2] - xy[0]) * c) / columns));
    const y = (r) => snap(this.y(xy[3] + ((xy[1] - xy[3]) * r * columns) / pixels.length));
    pixels.forEach((percent, n) => {
      const [r, c] = [Math.floor(n / columns), n % columns];
      this.context.fillStyle = css(mix(blank, full, percent / 100));
      this.context.fillRect(x(c), y(r), x(c + 1) - x(c), y(r + 1) - y(r));
    });
  }

  /** The points on a sheet of their own, coloured by a table of labels or shares, or grey. */
  dots(stage, table) {
    const [sheet, { theme }] = [this.sheet(), this];
    const [n, size] = [stage.points.length / 2, stage.dot_size * this.unit];
    const { clusterShapes, pies } = this.look;
    const fills = table?.labels && theme.palette.map(css);
    Object.assign(sheet, { globalAlpha: n > 400 ? 0.75 : 1, lineWidth: 0.7 });
    Object.assign(sheet, { strokeStyle: theme.css("paper"), fillStyle: theme.css("faint") });
    let last = null;
    for (let i = 0; i < n; i++) {
      const [x, y] = [this.x(stage.points[2 * i]), this.y(stage.points[2 * i + 1])];
      if (table?.values && n <= pies) {
        this.pie(sheet, x, y, size / 2, entries(table, i));
        continue;
      }
      const label = table?.labels?.[i] ?? 0;
      const fill = fills ? fills[label % fills.length] : table && this.blend(table, i);
      if (fill && fill !== last) sheet.fillStyle = last = fill;
      if (n > 4000) sheet.fillRect(x - size * 0.45, y - size * 0.45, size * 0.9, size * 0.9);
      else {
        this.outline(sheet, clusterShapes[label % clusterShapes.length], x, y, size);
        sheet.fill();
        if (n <= 400) sheet.stroke();
      }
    }
    return sheet;
  }

  blend(table, i) {
    const { palette } = this.theme;
    let [r, g, b, total] = [0, 0, 0, 0];
    for (let m = 0; m < table.values.length; m++) {
      const [share, rgb] = [table.values[m][i], palette[(table.order?.[m][i] ?? m) % palette.length]];
      r += share * rgb[0];
      g += share * rgb[1];
      b += share * rgb[2];
      total += share;
    }
    return total ? css([r / total, g / total, b / total]) : this.theme.css("faint");
  }

  pie(sheet, x, y, radius, shares) {
    const total = shares.reduce((sum, [, share]) => sum + share, 0) || 1;
    let angle = -Math.PI / 2;
    for (const [j, share] of shares) {
      sheet.beginPath();
      sheet.moveTo(x, y);
      sheet.arc(x, y, radius, angle, (angle += (2 * Math.PI * share) / total));
      sheet.fillStyle = this.theme.css(j);
      sheet.fill();
    }
    this.outline(sheet, "disc", x, y, 2 * radius);
    sheet.stroke();
  }
}
