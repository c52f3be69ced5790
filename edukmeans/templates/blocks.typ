// Each block alone on a clear page, for PowerPoint. A formula takes the width that it needs.
#import "markup.typ": *
#set page(height: auto, margin: (x: 6pt, y: 8pt), fill: none)
#set text(20pt, font: fonts, lang: data.attrs.lang)
// A formula in a line reaches beyond that line, and would be cut off at the page's edge.
#set text(top-edge: "bounds", bottom-edge: "bounds")
#set par(leading: 0.45em)
#for holder in elements(data) {
  let (block,) = elements(holder)
  if block.tag == "math" { page(width: auto, text(1.15em, math.equation(block: true, maths(block)))) }
  else { page(width: float(holder.attrs.width) * 1pt, inside(holder)) }
}
