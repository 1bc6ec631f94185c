// Sets a Document of document.py, which comes as JSON.
#let data = json(bytes(sys.inputs.document))
#let rule = 0.5pt + luma(110)

#set document(title: data.title, date: none)
#set text(lang: "de", size: 11pt)
#set par(spacing: 1.05em)
#set page(
  paper: "a4",
  margin: (x: 20mm, top: 24mm, bottom: 20mm),
  header: context if here().page() > 1 { align(right, text(10pt, data.header)) },
  footer: context text(9pt)[
    #data.footer #h(1fr) Seite #here().page() von #counter(page).final().first()
  ],
)
#show heading.where(level: 1): set text(13pt)
#show heading: set block(below: 0.9em)
#show heading.where(level: 2): set text(11pt)
// A line grows with the fractions in it.
#show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")

#let formula(parts) = for part in parts {
  if part.type == "Upright" {
    math.class("normal", math.upright(part.text))
  } else if part.type == "Symbol" {
    [#symbol(part.text)]
  } else if part.type == "Fraction" {
    let (top, bottom) = (formula(part.top), formula(part.bottom))
    math.display(if part.has_bar { math.frac(top, bottom) } else { math.vec(delim: none, top, bottom) })
  } else if part.type == "Root" {
    math.sqrt(formula(part.body))
  } else if part.type == "Bar" {
    math.overline(formula(part.body))
  } else if part.type == "Scripts" {
    math.attach(formula(part.base), b: formula(part.below), t: formula(part.above))
  } else if part.type == "Sum" {
    math.display(math.attach(math.sum, b: formula(part.below), t: formula(part.above)))
    formula(part.body)
  } else if part.type == "Bracketed" {
    $lr((#formula(part.body)))$
  } else {
    panic("unknown part of a formula", part.type)
  }
}

#let inlines(pieces) = for piece in pieces {
  if piece.type == "Formula" {
    box(math.equation(formula(piece.parts)))  // a box is not broken at the end of a line
  } else if piece.is_bold {
    strong(piece.text)
  } else {
    [#piece.text]
  }
}

#let blank(it) = block(breakable: false, above: 1.2em, {
  [#it.label #h(0.3em) #text(9pt)[(#it.points)]]
  if it.options == () {
    let result = rect(width: 38mm, height: 10mm, stroke: rule)
    block(width: 100%, height: (it.room - 5) * 1mm, above: 1mm, align(right + bottom, result))
  } else {
    let tick = box(square(size: 3.5mm, stroke: rule), baseline: 0.5mm)
    pad(left: 5mm, stack(spacing: 2.5mm, ..it.options.map(option => [#tick #h(1mm) #option])))
    if it.room > 0 {
      let lines = stack(spacing: 8mm, it.prompt, ..(line(length: 100%, stroke: 0.3pt + luma(160)),) * 2)
      block(height: it.room * 1mm, lines)
    }
  }
})

#let grid-of(it) = {
  let is-for-prose = it.alignment.last() == "left"
  set text(9.5pt) if is-for-prose
  table(
    columns: if it.widths == () { it.alignment.len() } else { it.widths.map(width => width * 1mm) },
    align: it.alignment.map(side => horizon + if side == "left" { left } else { right }),
    inset: (x: 7pt, y: if is-for-prose { 3.5pt } else { 5pt }),
    stroke: rule,
    fill: (_, row) => if row == 0 { luma(238) },
    table.header(..it.rows.first().map(inlines)),
    ..it.rows.slice(1).join().map(inlines),
  )
}

#let blocks(all) = for it in all {
  if it.type == "Paragraph" {
    par(inlines(it.line))
  } else if it.type == "Heading" and it.level == 0 {
    block(below: 5mm, text(22pt, strong(it.text)))
  } else if it.type == "Heading" {
    let points = text(weight: "regular", size: 11pt, it.points)
    heading(level: it.level, grid(columns: (1fr, auto), gutter: 5mm, it.text, points))
  } else if it.type == "Listing" {
    (if it.is_numbered { enum } else { list })(..it.items.map(inlines))
  } else if it.type == "Table" {
    grid-of(it)
  } else if it.type == "Picture" {
    block(image(bytes(it.svg), format: "svg", width: 90mm, alt: it.description))
  } else if it.type == "Field" {
    block(above: 8mm, below: 8mm, grid(columns: (32mm, 1fr), align: bottom, it.label, line(length: 100%, stroke: rule)))
  } else if it.type == "Blank" {
    blank(it)
  } else {
    panic("unknown block", it.type)
  }
}

#blocks(data.cover)
#pagebreak()
#for section in data.sections {
  let starts-task = section.blocks.first().level == 1
  let is-to-write-on = section.blocks.last().type == "Blank"
  block(
    breakable: false,
    width: 100%,
    above: if starts-task { 9mm } else { 5mm },
    inset: (bottom: if is-to-write-on { 5mm } else { 0mm }),
    blocks(section.blocks),
  )
  // What is left of a page is shared out as further room to write.
  if is-to-write-on { v(1fr) }
}
