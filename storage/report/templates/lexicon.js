const CONSTRUCTIONS = { apposition: "in apposition", title: "as a title", copula: "after a copula" };

function nounRow(entry) {
  const shares = entry.counts.map(([type, count]) => share(type, count, entry.count));
  return [
    make("b", "", entry.noun),
    make("span", entry.induced ? "" : "quiet", className(entry.semantic_class)),
    make("span", "stack", ...shares),
    make("span", "n quiet", number(entry.count)),
  ];
}

function nounDetails(entry) {
  const rows = entry.counts.map(([type, count]) =>
    make(
      "tr",
      "",
      make("td", "", className(type)),
      make("td", "wide", make("span", "track", share(type, count, entry.count))),
      make("td", "n", `${Math.round((100 * count) / entry.count)}%`),
      make("td", "n quiet", number(count)),
    ),
  );
  const evidence = entry.evidence.map((each) => {
    const tagged = `name tagged ${className(each.name_type)}`;
    return quotation(each.pieces, each.document_id, CONSTRUCTIONS[each.evidence], tagged);
  });
  const lacking = "None is stored for these texts. Run `corefinery induce` on them again.";
  const neighbours = entry.neighbours
    ? [make("h4", "", "Similar nouns"), make("p", "", entry.neighbours.join(", "))]
    : [];
  return [
    make("h3", "", entry.noun),
    make("p", "quiet verdict", entry.verdict),
    make("table", "chart", ...rows),
    make("h4", "", "Evidence"),
    ...(evidence.length ? evidence : [make("p", "quiet", lacking)]),
    ...neighbours,
  ];
}

function setUpLexicon(entries) {
  function find({ search, semanticClass, changed }) {
    const wanted = search.trim().toLowerCase();
    return entries
      .filter((entry) => entry.noun.includes(wanted))
      .filter((entry) => !semanticClass || entry.semantic_class === semanticClass)
      .filter((entry) => !changed || entry.semantic_class !== entry.first_sense_class)
      .sort((a, b) => (b.noun === wanted) - (a.noun === wanted));
  }
  const parts = { find, row: nounRow, details: nounDetails };
  setUpFinder(document.getElementById("lexicon"), { total: entries.length, plural: "nouns", ...parts });
}

const lexicon = dataOf("lexicon");
if (lexicon) setUpLexicon(lexicon);
