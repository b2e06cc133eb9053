// The PDF report. All its words arrive as JSON strings, which are shown and never evaluated.
#let report = json(bytes(sys.inputs.report))
#let colour(name) = rgb(report.colours.at(name))
#let muted = colour("muted")
#let hairline = 0.5pt + colour("rule")

#set document(
  title: report.title,
  keywords: report.generator,
  date: datetime(year: report.date.at(0), month: report.date.at(1), day: report.date.at(2)),
)
// Typst has the first of these built in. Where the others are absent, any font may stand in.
#let hangul = ("Noto Sans CJK KR", "NanumGothic", "Apple SD Gothic Neo", "Malgun Gothic").map(
  name => (name: name, covers: regex("\p{Hangul}")),
)
#set text(font: ("Libertinus Serif", ..hangul), size: if report.brief { 10pt } else { 10.5pt }, fill: colour("ink"), ligatures: false)
#set par(leading: 0.55em, spacing: 0.85em)
#set list(marker: text(muted)[•], spacing: 0.65em)
#set enum(spacing: 0.65em)
#set page(
  paper: "a4",
  margin: (x: 22mm, top: 22mm, bottom: 24mm),
  footer: context {
    set text(8.5pt, muted)
    let title = report.title.clusters()
    grid(
      columns: (1fr, auto),
      column-gutter: 2em,
      if title.len() > 80 { title.slice(0, 80).join() + "…" } else { report.title },
      [Page #counter(page).display("1 of 1", both: true)],
    )
  },
)
#show raw: set text(font: ("DejaVu Sans Mono", ..hangul))
#show link: set text(colour("accent"))
#show title: set text(21pt, weight: "bold")
#show heading.where(level: 1): set text(14pt)
#show heading.where(level: 1): set block(above: 1.5em, below: 0.7em)
#show heading.where(level: 2): set text(12pt)
#show heading.where(level: 2): set block(above: 1.7em, below: 0.8em)
#show heading.where(level: 3): set text(10.5pt)
#show heading.where(level: 3): set block(above: 1.7em, below: 0.8em)
#show outline.entry.where(level: 2): set text(9.5pt, muted)

// A hash or a long name may break. Empty boxes allow that, and leave the text searchable.
#let breakable(words, show-part) = {
  let start = 0
  for long in words.matches(regex("[^\s/-]{24,}")) {
    show-part(words.slice(start, long.start))
    long.text.clusters().chunks(8).map(part => show-part(part.join())).join(box())
    start = long.end
  }
  show-part(words.slice(start))
}

#let spans(given) = for span in given {
  if span.text == "\n" { linebreak(); continue }
  let shown = breakable(span.text, part => if span.code and part != "" { raw(part) } else { part })
  if span.emphasis { shown = emph(shown) }
  if span.strong { shown = strong(shown) }
  if span.link != "" { shown = link(span.link, shown) }
  if span.tone != "" { shown = text(colour(span.tone), shown) }
  shown
}

#let mark(status) = box(
  baseline: 0.16em,
  pdf.artifact(image(bytes(report.marks.at(status.tone)), format: "svg", width: 0.95em)),
)
#let word(status) = box(text(colour(status.tone), weight: "semibold", 9.5pt, status.text))
#let caption(title) = if title != () {
  block(sticky: true, above: 1.3em, below: 0.6em, text(9.5pt, weight: "semibold", spans(title)))
}

// What is short stays on one page.
#let together(body, most: 230pt) = layout(room => block(
  breakable: measure(body, width: room.width).height > most,
  body,
))

// Headers wrap before cells do. Then the widest columns give way, and share what is left.
#let fitted(part, room) = {
  let gap = 12pt
  let cells = range(part.header.len()).map(x => calc.max(
    ..part.header.at(x).split().map(word => measure(word).width),
    ..part.rows.map(row => measure(spans(row.at(x))).width),
    0pt,
  ) + gap)
  let whole = cells.zip(part.header).map(((cell, name)) => calc.max(cell, measure(name).width + gap))
  if whole.sum() <= room {
    let stretch = if whole.sum() < 0.4 * room { 1.5 } else { room / whole.sum() }
    return whole.map(width => width * stretch)
  }
  if cells.sum() <= room {
    let share = (room - cells.sum()) / (whole.sum() - cells.sum())
    return cells.zip(whole).map(((least, most)) => least + (most - least) * share)
  }
  let (left, count) = (room, cells.len())
  for width in cells.sorted() {
    if width * count > left { break }
    left -= width
    count -= 1
  }
  cells.map(width => calc.min(width, left / count))
}

#let tabulate(part) = {
  set text(9pt, number-width: "tabular")
  let last = part.header.len() - 1
  block(above: 1.3em, below: 1.3em, layout(room => together(most: 410pt, {
    caption(part.title)
    table(
      columns: if part.form { (1fr, 2fr, 2fr, 1fr) } else { fitted(part, room.width) },
      align: (x, y) => (
        (if x in part.numeric { right } else { left }) + (if y == 0 { bottom } else { top })
      ),
      inset: (x, y) => (
        left: if x == 0 { 0pt } else if x in part.numeric { 3pt } else { 8pt },
        right: if x == last { 0pt } else { 3pt },
        y: if part.form and y > 0 { 8pt } else { 3.6pt },
      ),
      stroke: (x, y) => (bottom: if y == 0 { 0.6pt + colour("faint") } else { hairline }),
      table.header(..part.header.map(name => text(muted, breakable(name, part => part)))),
      ..part.rows.sum(default: ()).map(cell => table.cell(breakable: false, spans(cell))),
    )
  })))
}

#let show-part(part, next) = {
  // A drawing without a title belongs to the words above it.
  let leads-on = next.kind == "Figure" and next.title == ()
  if part.kind == "Heading" {
    let words = if part.status == none { spans(part.text) } else {
      [#mark(part.status)#h(0.45em)#spans(part.text) #h(0.4em)#word(part.status)]
    }
    if part.level == 2 and part.status != none {
      let rule = pdf.artifact(line(length: 100%, stroke: 0.8pt + colour("faint")))
      block(sticky: true, above: 1.4em, below: 0pt, inset: (bottom: -0.9em), rule)
    }
    heading(level: part.level, words)
  } else if part.kind == "Paragraph" {
    let soft = part.role in ("caption", "lead", "note", "quiet")
    let words = par(if soft { text(9pt, muted, spans(part.text)) } else { spans(part.text) })
    if part.role in ("caption", "lead") { block(sticky: true, words) } else { words }
  } else if part.kind == "Listing" {
    let entries = part.entries.map(spans)
    if part.start == none { together(list(..entries)) } else {
      together(enum(start: part.start, ..entries))
    }
  } else if part.kind == "Ruling" {
    block(sticky: part.reasons != (), above: 1em, below: 0.55em, par(hanging-indent: 1.45em)[
      #mark(part.status)#h(0.5em)#strong(spans(part.says)) #h(0.4em)#word(part.status)
    ])
    pad(left: 1.45em, together({
      set text(9.5pt)
      set par(spacing: 0.65em)
      for reason in part.reasons { par(spans(reason.text)) }
    }))
  } else if part.kind == "Facts" {
    set text(9.5pt)
    block(below: 1.1em, sticky: leads-on, together(grid(
      columns: (72pt, 1fr),
      column-gutter: 6pt,
      row-gutter: 0.7em,
      ..for fact in part.entries { (text(muted, fact.label), fact.lines.map(spans).join(linebreak())) },
    )))
  } else if part.kind == "Table" {
    tabulate(part)
  } else if part.kind == "Code" {
    let lines = raw(part.lines.join("\n"), block: true)
    block(fill: colour("wash"), inset: 7pt, radius: 2pt, width: 100%, lines)
  } else if part.kind == "Figure" {
    caption(part.title)
    let drawn = image(bytes(part.svg), format: "svg", alt: part.alt, width: part.width * 1pt)
    block(above: 1em, below: 1.2em, width: 100%, align(center, drawn))
  }
}

#let show-all(parts) = for (at, part) in parts.enumerate() {
  show-part(part, parts.at(at + 1, default: part))
}

#text(9pt, muted, tracking: 0.08em, upper(report.kind))
#title(breakable(report.title, part => part))
#if not report.brief {
  block(fill: colour("wash"), inset: 10pt, radius: 3pt, width: 100%, above: 1.2em, below: 1.1em)[
    #text(12pt, weight: "bold", breakable(report.headline, part => part)) \
    #text(9.5pt, muted, breakable(report.terms, part => part))
  ]
}
#show-all(report.opening)

#let entries = report.detail.filter(part => part.kind == "Heading" and part.level < 3).len()
#if report.brief { pagebreak() } else {
  block(breakable: entries > 30, above: 2em, outline(depth: 2, indent: 1em))
}
#show-all(report.detail)
