// Each formula alone on a clear page.
#import "markup.typ": *
#set page(width: auto, height: auto, margin: (x: 3pt, y: 7pt), fill: none)
#set text(20pt)
#for formula in elements(data) { page(math.equation(block: true, maths(formula))) }
