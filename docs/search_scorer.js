// Ranks lessons first, then the other pages, then the API reference. A query that is spelt like
// an identifier, such as build_index, keeps Sphinx's own order. The weights are Sphinx's defaults.
var Scorer = {
  score([documentName, , , , score]) {
    const query = new URLSearchParams(window.location.search).get("q") ?? "";
    if (/\w[._]\w/.test(query) || documentName.startsWith("api/")) return score;
    return score + (documentName.startsWith("lessons/") ? 400 : 200);
  },
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};
