"use strict";
// Corpus text only ever becomes a text node; nothing here parses HTML.

const ROWS_LISTED = 200;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

const className = (name) => name.toLowerCase().replaceAll("_", " ");
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
// Text that is written from right to left must not carry the page's own words with it.
const isolated = (text) => make("bdi", "", text);
const dataOf = (id) => JSON.parse(document.getElementById(`${id}-data`)?.textContent ?? "null");

function marked(pieces) {
  return pieces.map((piece) =>
    typeof piece === "string" ? piece : make("mark", piece[0], ...marked(piece[1])),
  );
}

function quotation(pieces, ...sources) {
  const cited = sources.filter(Boolean).flatMap((source) => [" · ", isolated(source)]);
  return make("blockquote", "", ...marked(pieces), make("cite", "", ...cited.slice(1)));
}

function share(type, count, total) {
  const part = make("i", `fill ${type}`);
  part.style.width = `${(100 * count) / total}%`;
  part.title = `${className(type)}: ${number(count)}`;
  return part;
}

// A list is one stop for the Tab key, at its selected option.
function selectOption(list, chosen) {
  for (const option of list.children) {
    option.setAttribute("aria-selected", option === chosen);
    option.tabIndex = option === chosen ? 0 : -1;
  }
}

// Calls `choose(option, isActivated)`. Arrow keys only move; a click or Enter also activates.
function setUpList(list, choose) {
  function go(option, isActivated) {
    selectOption(list, option);
    option.focus();
    choose(option, isActivated);
  }
  list.addEventListener("click", (event) => {
    const option = event.target.closest("[role=option]");
    if (option) go(option, true);
  });
  list.addEventListener("keydown", (event) => {
    const options = [...list.children];
    const place = options.indexOf(event.target);
    const all = options.length;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: all, Home: -all };
    const step = { ...steps, Enter: 0, " ": 0 }[event.key];
    if (place < 0 || step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    go(options[Math.max(0, Math.min(all - 1, place + step))], step === 0);
  });
}

// A section's filters, the list that they leave, and a card about the selected entry.
// `find(values)` gives the matching entries, from the form's values.
function setUpFinder(section, { total, plural, find, row, details, activated }) {
  const [form, list, matches, card, body, back] = [
    "form", ".list", ".matches", ".details", ".details .body", ".back",
  ].map((selector) => section.querySelector(selector));
  let listed = [];
  let current;

  function show(entry) {
    current = entry;
    body.replaceChildren(...(entry ? details(entry) : [make("p", "quiet", "Nothing matches.")]));
  }

  function update(wanted) {
    const found = find(Object.fromEntries(new FormData(form)));
    listed = found.slice(0, ROWS_LISTED);
    const cut = found.length > ROWS_LISTED ? `; the first ${ROWS_LISTED} are listed` : "";
    if (found.includes(wanted) && !listed.includes(wanted)) listed.push(wanted);
    list.replaceChildren(...listed.map((entry) => make("div", "", ...row(entry))));
    for (const option of list.children) option.setAttribute("role", "option");
    matches.textContent = `${number(found.length)} of ${number(total)} ${plural}${cut}.`;
    const place = Math.max(0, listed.indexOf(wanted));
    selectOption(list, list.children[place]);
    list.scrollTop = (list.children[place]?.offsetTop ?? 0) - list.clientHeight / 2;
    show(listed[place]);
  }

  // On a narrow screen the card is under the list, and only there has it a way back.
  const isStacked = () => back.offsetParent !== null;

  function reveal() {
    (isStacked() ? card : section).scrollIntoView();
    card.focus({ preventScroll: true });
  }

  setUpList(list, (option, isActivated) => {
    show(listed[[...list.children].indexOf(option)]);
    if (isActivated) activated?.(current);
    if (isActivated && isStacked()) reveal();
  });
  back.addEventListener("click", () => {
    form.scrollIntoView();
    list.querySelector("[aria-selected=true]")?.focus({ preventScroll: true });
  });
  form.addEventListener("input", () => update());
  form.addEventListener("submit", (event) => event.preventDefault());
  // After Back, a browser refills the form once the script has run, and fires no `input`.
  addEventListener("pageshow", () => setTimeout(() => update(current)));
  update();

  return {
    current: () => current,
    open(entry) {
      update(entry);
      if (current !== entry) {
        form.reset();
        update(entry);
      }
      reveal();
    },
  };
}

function setUpTabs(tabs) {
  const buttons = [...tabs.children];
  const panels = tabs.parentElement.querySelectorAll(".panel");
  for (const [chosen, button] of buttons.entries()) {
    button.addEventListener("click", () => {
      for (const each of buttons) each.setAttribute("aria-pressed", each === button);
      panels.forEach((panel, index) => (panel.hidden = index !== chosen));
    });
  }
}

document.querySelectorAll(".tabs").forEach(setUpTabs);
