const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const KINDS = { name: "name", pronoun: "pronoun", nominal: "description" };
const ENTITY_LINK = "#entity=";

// As in `corefinery entities`, case, accents and punctuation do not matter.
function plainName(name) {
  const letters = name.normalize("NFKD").toLowerCase().replace(/[\p{M}.'’]/gu, "");
  return letters.replaceAll("&", " and ").replace(/[^\p{L}\p{N}+]+/gu, " ").trim();
}

function barTitle(plot, bar) {
  const month = plot.first + bar * plot.months_a_bar;
  const year = Math.floor(month / 12);
  if (plot.months_a_bar === 1) return `${MONTHS[month % 12]} ${year}`;
  return plot.months_a_bar === 12 ? `${year}` : `${year}–${year + plot.months_a_bar / 12 - 1}`;
}

function plotMentions(entity, plot) {
  const peak = Math.max(...entity.bars);
  const describe = (bar) => `${barTitle(plot, bar)}: ${counted(entity.bars[bar], "mention")}`;
  const atRest = peak ? `Most in ${describe(entity.bars.indexOf(peak))}` : "";
  const reading = make("span", "reading", atRest);
  const bars = entity.bars.map((mentions, bar) => {
    const fill = make("i", mentions ? "fill" : "");
    fill.style.height = `${(100 * mentions) / (peak || 1)}%`;
    const column = make("span", "", fill);
    column.addEventListener("pointerenter", () => (reading.textContent = describe(bar)));
    return column;
  });
  const area = make("div", "bars", ...bars);
  area.dataset.peak = number(peak);
  area.setAttribute("role", "img");
  area.ariaLabel = entity.bars.flatMap((mentions, bar) => (mentions ? describe(bar) : [])).join("; ");
  area.addEventListener("mouseleave", () => (reading.textContent = atRest));
  const last = bars.length - 1;
  const ticks = new Set(last % 2 && last < 12 ? [0, last] : [0, Math.round(last / 2), last]);
  const left = entity.mentions - entity.bars.reduce((sum, mentions) => sum + mentions, 0);
  const undated = left ? ` Left out, with no date in this range: ${counted(left, "mention")}.` : "";
  return [
    make("h4", "spread", `Mentions by ${plot.months_a_bar === 1 ? "month" : "year"}`, reading),
    area,
    make("div", "ticks", ...[...ticks].map((bar) => make("span", "", barTitle(plot, bar)))),
    make("p", "note", "Dates are from the column ", make("code", "", isolated(plot.column)), `.${undated}`),
  ];
}

// A heading and what is under it. `all` counts the items that there are, shown or not.
function part(heading, items, all, listClass = "") {
  const cut = all > items.length ? `${items.length} of ${number(all)}` : "";
  const content = items.length ? make("div", listClass, ...items) : make("p", "note", "None found.");
  return [make("h4", "", heading, make("span", "quiet", cut)), content];
}

function chip(text, count, tag = "span") {
  return make(tag, "chip", isolated(text), ...(count ? [make("span", "quiet", number(count))] : []));
}

function entityDetails(entity, { entities, documents, plot }) {
  function cite({ pieces, document: place }, ...more) {
    const { document_id, day, title } = documents[place];
    return quotation(pieces, day, title, document_id, ...more);
  }
  const kinds = entity.kinds.map(({ kind, mentions }) => counted(mentions, KINDS[kind] ?? kind));
  const totals = `${counted(entity.mentions, "mention")} in ${counted(entity.documents, "document")}`;
  const aliases = entity.aliases.map((alias) => chip(alias));
  const descriptions = entity.descriptions.map(([text, count]) => chip(text, count));
  const companions = entity.appears_with.map(({ entity: place, documents: shared }) => {
    const link = chip(entities[place].name, shared, "a");
    link.href = ENTITY_LINK + entities[place].corpus_entity_id;
    link.title = `Together in ${counted(shared, "document")}`;
    return link;
  });
  const quotes = entity.quotes.map((each) =>
    cite(each, each.speaker && `speaker: ${each.speaker}`, `confidence ${each.confidence}`),
  );
  return [
    make("h3", "", isolated(entity.name), make("span", "quiet", className(entity.semantic_class))),
    make("p", "quiet", `${totals}: ${kinds.join(", ")}.`),
    ...(plot ? plotMentions(entity, plot) : []),
    ...part("Also called", aliases, entity.all_aliases, "chips aliases"),
    ...part("Described as", descriptions, entity.all_descriptions, "chips descriptions"),
    ...part("Appears with", companions, 0, "chips companions"),
    ...part("Said", quotes, entity.quotes[0]?.total, "quotes"),
    ...part("Passages", entity.passages.map((each) => cite(each)), entity.documents, "passages"),
  ];
}

function setUpEntities(data) {
  const { entities } = data;
  const section = document.getElementById("entities");
  const searched = entities.map((entity) => ({
    entity,
    names: [entity.name, ...entity.aliases].map(plainName),
    descriptions: entity.descriptions.map(([text]) => plainName(text)),
  }));

  // Whole names come first, then parts of names, then descriptions.
  function find({ search, semanticClass }) {
    const wanted = plainName(search);
    const tests = [
      ({ entity, names }) => names.includes(wanted) || entity.corpus_entity_id === wanted,
      ({ names }) => names.some((name) => name.includes(wanted)),
      ({ descriptions }) => descriptions.some((text) => text.includes(wanted)),
    ];
    const found = wanted ? new Set(tests.flatMap((test) => searched.filter(test))) : searched;
    return [...found]
      .map(({ entity }) => entity)
      .filter((entity) => !semanticClass || entity.semantic_class === semanticClass);
  }

  const row = (entity) => [
    make("b", "", isolated(entity.name)),
    make("span", "stack", share(entity.semantic_class, entity.mentions, entities[0].mentions)),
    make("span", "n quiet", number(entity.mentions)),
  ];
  const remember = (entity) => history.replaceState(null, "", ENTITY_LINK + entity.corpus_entity_id);
  const finder = setUpFinder(section, {
    total: entities.length,
    plural: "entities",
    find,
    row,
    details: (entity) => entityDetails(entity, data),
    activated: remember,
  });

  function openLinked() {
    const linked = entities.find((entity) => ENTITY_LINK + entity.corpus_entity_id === location.hash);
    if (linked) finder.open(linked);
  }
  // Before a link is followed, so that Back returns to this entity.
  section.addEventListener("click", (event) => event.target.closest("a") && remember(finder.current()));
  addEventListener("hashchange", openLinked);
  addEventListener("pageshow", () => setTimeout(openLinked));
}

const corpusEntities = dataOf("entities");
if (corpusEntities) setUpEntities(corpusEntities);
