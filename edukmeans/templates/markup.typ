// Sets the XHTML and MathML that markup.py makes.
#let data = xml(bytes(sys.inputs.data)).first()
#let (ink, muted, blue) = (rgb("#1f2933"), rgb("#616e7c"), rgb("#0069a8"))
// Chinese punctuation must come from the Chinese font.
#let fonts = json(bytes(sys.inputs.fonts))
#let fonts = if data.attrs.lang == "zh" {
  fonts.slice(0, 3).map(name => (name: name, covers: "latin-in-cjk")) + fonts.slice(3) + (fonts.at(2),)
} else { fonts }

#let named-image(name, ..options) = image(bytes(sys.inputs.at(name)), format: "svg", ..options)
#let elements(node) = node.children.filter(child => type(child) != str)
#let words(node) = if type(node) == str { node } else { node.children.map(words).sum(default: "") }

#let ems(length) = {
  let found = length.match(regex("^(-?\d+\.?\d*)em$"))
  if found != none { float(found.captures.first()) * 1em }
}

#let token(node) = {
  let s = words(node)
  let body = if s == "" { [] }
    else if node.tag in ("mn", "mtext") { [#s] }
    else if s.clusters().len() == 1 { [#symbol(s)] }
    else { math.op(s) }
  let size = ems(node.attrs.at("minsize", default: ""))
  if size != none { math.stretch(body, size: size) }
  else if "mathvariant" in node.attrs { math.upright(body) }
  else { body }
}

// `set-node` is `maths`, below. Columns that keep to one side meet at Typst's alignment points.
#let matrix(node, set-node) = {
  let rows = elements(node).map(elements)
  let is-aligned = "displaystyle" in node.attrs
  let side(cell) = cell.attrs.at("columnalign", default: "center")
  if rows.flatten().any(cell => side(cell) == "center") {
    let set-cell(cell) = if is-aligned { math.display(set-node(cell)) } else { set-node(cell) }
    return math.mat(delim: none, row-gap: if is-aligned { 0.5em } else { 0.2em }, ..rows.map(row => row.map(set-cell)))
  }
  let point = $&$.body
  let line(row) = row.enumerate().map(((n, cell)) => {
    let body = if is-aligned { math.display(set-node(cell)) } else { set-node(cell) }
    if side(cell) == "right" { if n > 0 { point + h(2em) } + body }
    else if n > 0 and side(row.at(n - 1)) == "right" { point + body }
    else { if n > 0 { point } + point + if n > 0 { h(1em) } + body }
  }).sum()
  math.mat(delim: none, row-gap: 0.5em, ..rows.map(row => (line(row),)))
}

// Every element that maths/mathml.py lets through.
#let maths(node) = {
  let (tag, attrs) = (node.tag, node.attrs)
  if tag in ("mi", "mo", "mn", "mtext") { return token(node) }
  if tag == "mtable" { return matrix(node, maths) }
  let nodes = elements(node)
  let parts = nodes.map(maths)
  let part(n) = parts.at(n, default: [])
  let all = parts.sum(default: [])
  let sign = if nodes.len() == 2 and nodes.last().tag == "mo" { words(nodes.last()) }
  if tag == "mspace" {
    let width = ems(attrs.at("width", default: ""))
    if width != none { h(width) } else { [] }
  } else if tag == "mfrac" {
    if attrs.at("linethickness", default: "") == "0" { math.vec(delim: none, part(0), part(1)) }
    else { math.frac(part(0), part(1)) }
  } else if tag == "msqrt" { math.sqrt(all) }
  else if tag == "mroot" { math.root(part(1), part(0)) }
  else if tag == "msub" { math.attach(part(0), b: part(1)) }
  else if tag == "msup" { math.attach(part(0), t: part(1)) }
  else if tag == "msubsup" { math.attach(part(0), b: part(1), t: part(2)) }
  else if tag == "munderover" { math.attach(math.limits(part(0)), b: part(1), t: part(2)) }
  else if tag == "munder" {
    if sign == "⏟" { math.underbrace(part(0)) }
    else if sign == "―" { math.underline(part(0)) }
    else { math.attach(math.limits(part(0)), b: part(1)) }
  } else if tag == "mover" {
    if sign == "⏞" { math.overbrace(part(0)) }
    else if sign in ("¯", "―", "‾") { math.overline(part(0)) }
    else if sign in ("^", "~", "˙", "¨", "→", "ˇ", "˘") { math.accent(part(0), sign) }
    else { math.attach(math.limits(part(0)), t: part(1)) }
  } else if tag == "mphantom" { hide(all) }
  else if attrs.at("class", default: "") == "boxed" {
    box(stroke: 0.05em, inset: 0.25em, text(top-edge: "bounds", bottom-edge: "bounds", math.equation(math.display(all))))
  }
  else if attrs.at("displaystyle", default: "") == "true" { math.display(all) }
  else if attrs.at("displaystyle", default: "") == "false" { math.inline(all) }
  else if parts.len() > 1 and "fence" in nodes.first().attrs { math.lr(all) }
  else { all }
}

// A formula, a table or code cannot wrap, so one that is too wide is scaled down.
#let narrowed(body) = layout(room => {
  let width = measure(body).width + 0.1pt
  align(center, if width <= room.width { body } else {
    scale(room.width / width * 100%, reflow: true, box(width: width, body))
  })
})

#let show-node(node) = {
  if type(node) == str { return if node == "\n" { [ ] } else { node.replace("\n", " ") } }
  let tag = node.tag
  let inside(node) = node.children.map(show-node).sum(default: [])
  if tag == "math" {
    let display = node.attrs.display == "block"
    let formula = math.equation(block: display, maths(node))
    if display { narrowed(text(1.15em, formula)) } else { box(text(1.08em, formula)) }
  } else if tag == "table" {
    let rows = elements(node).map(elements).sum().map(elements)
    narrowed(text(0.9em, table(
      columns: rows.first().len(), align: center + horizon, inset: (x: 0.55em, y: 0.42em),
      stroke: (_, y) => (bottom: if y == 0 { 1pt + ink } else { 0.4pt + luma(190) }),
      ..rows.sum().map(inside),
    )))
  } else if tag == "ul" { list(spacing: 0.9em, ..elements(node).map(inside)) }
  else if tag == "ol" { enum(spacing: 0.9em, start: int(node.attrs.at("start", default: 1)), ..elements(node).map(inside)) }
  else if tag == "pre" {
    narrowed(block(fill: luma(245), inset: 0.6em, align(left, raw(words(node), lang: node.attrs.class, block: true))))
  } else if tag == "code" { raw(words(node)) }
  else if tag == "strong" { strong(inside(node)) }
  else if tag == "del" { strike(inside(node)) }
  else if tag == "em" { emph(inside(node)) }
  else if tag == "a" and node.attrs.href.starts-with(regex("https?://|mailto:")) {
    link(node.attrs.href, underline(inside(node)))
  }
  else if tag == "br" { linebreak() }
  else if tag.match(regex("^h\d$")) != none { block(sticky: true, above: 1.3em, strong(inside(node))) }
  else if tag == "p" { parbreak() + inside(node) + parbreak() }
  else { inside(node) }
}
#let inside(node) = node.children.map(show-node).sum(default: [])

// The largest type, from `size` down, in which the body fits its box.
#let fitted(size, body) = layout(room => {
  let size = size
  while size > 4pt and measure(text(size, body), width: room.width).height > room.height { size *= 0.94 }
  text(size, body)
})
