"use strict";
// Corpus text only ever becomes a text node; nothing here parses HTML.

const NOUNS_LISTED = 200;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function press(buttons, chosen) {
  for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
}

function setUpTabs(tabs) {
  const buttons = [...tabs.children];
  const panels = tabs.parentElement.querySelectorAll(".panel");
  for (const [chosen, button] of buttons.entries()) {
    button.addEventListener("click", () => {
      press(buttons, button);
      panels.forEach((panel, index) => (panel.hidden = index !== chosen));
    });
  }
}

function followEntities(sample) {
  const follow = (entity) => {
    for (const mark of sample.querySelectorAll(".entity")) {
      mark.classList.toggle("faded", entity !== undefined && mark.dataset.entity !== entity);
    }
  };
  for (const type of ["mouseover", "focusin"]) {
    sample.addEventListener(type, (event) => follow(event.target.dataset.entity));
  }
  for (const type of ["mouseleave", "focusout"]) sample.addEventListener(type, () => follow());
}

const className = (name) => name.toLowerCase().replaceAll("_", " ");
const number = (count) => count.toLocaleString("en");

function share(type, count, total) {
  const part = make("i", `fill ${type}`);
  part.style.width = `${(100 * count) / total}%`;
  part.title = `${className(type)}: ${number(count)}`;
  return part;
}

function nounRow(entry) {
  const shares = (entry.counts ?? []).map(([type, count]) => share(type, count, entry.count));
  return make(
    "button",
    "",
    make("b", "", entry.noun),
    make("span", entry.induced ? "" : "quiet", className(entry.semantic_class)),
    make("span", "stack", ...shares),
    make("span", "n quiet", number(entry.count)),
  );
}

function verdict(entry) {
  const [used, firstSense] = [entry.semantic_class, entry.first_sense_class].map(className);
  return entry.induced
    ? `Class from the corpus: ${used}. From WordNet: ${firstSense}.`
    : `The counts do not decide. Class from WordNet: ${used}.`;
}

function quotation([type, documentId, pieces]) {
  const text = pieces.map((piece, index) => (index % 2 ? make("mark", "anaphor", piece) : piece));
  const source = `${documentId} · name tagged ${className(type)}`;
  return make("blockquote", "", ...text, make("cite", "", source));
}

function nounDetails(entry) {
  const rows = (entry.counts ?? []).map(([type, count]) =>
    make(
      "tr",
      "",
      make("td", "", className(type)),
      make("td", "wide", make("span", "track", share(type, count, entry.count))),
      make("td", "n", `${Math.round((100 * count) / entry.count)}%`),
      make("td", "n quiet", number(count)),
    ),
  );
  const evidence = entry.evidence.length
    ? entry.evidence.map(quotation)
    : [make("p", "quiet", "It was seen only after a copula, and those sentences are not stored.")];
  const neighbours = entry.neighbours
    ? [make("h4", "", "Similar nouns"), make("p", "", entry.neighbours.join(", "))]
    : [];
  return [
    make("h3", "", entry.noun),
    make("p", "quiet", verdict(entry)),
    make("table", "chart", ...rows),
    make("h4", "", "Evidence"),
    ...evidence,
    ...neighbours,
  ];
}

function setUpLexicon(entries) {
  const [search, classFilter, changedFilter, list, matches, details] = [
    "search", "class-filter", "changed-filter", "nouns", "matches", "noun",
  ].map((id) => document.getElementById(id));

  function row(entry) {
    const button = nounRow(entry);
    button.addEventListener("click", () => {
      press(list.children, button);
      details.replaceChildren(...nounDetails(entry));
    });
    return button;
  }

  function update() {
    const wanted = search.value.trim().toLowerCase();
    const found = entries
      .filter((entry) => entry.noun.includes(wanted))
      .filter((entry) => !classFilter.value || entry.semantic_class === classFilter.value)
      .filter((entry) => !changedFilter.checked || entry.semantic_class !== entry.first_sense_class)
      .sort((a, b) => (b.noun === wanted) - (a.noun === wanted));
    list.replaceChildren(...found.slice(0, NOUNS_LISTED).map(row));
    const cut = found.length > NOUNS_LISTED ? `; the first ${NOUNS_LISTED} are listed` : "";
    matches.textContent = `${number(found.length)} of ${number(entries.length)} nouns${cut}.`;
    details.replaceChildren(make("p", "quiet", "No noun matches."));
    list.firstChild?.click();
  }

  for (const control of [search, classFilter, changedFilter]) {
    control.addEventListener("input", update);
  }
  update();
}

document.querySelectorAll(".tabs").forEach(setUpTabs);
document.querySelectorAll(".document").forEach(followEntities);
const lexicon = document.getElementById("lexicon-data");
if (lexicon) setUpLexicon(JSON.parse(lexicon.textContent));
