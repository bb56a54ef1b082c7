// Each sentence lists its matches as "kind:label", with the label as its place in the menu.
const STEP = 100;
const [kind, label, count, more] = ["kind", "label", "count", "more"].map((id) => document.getElementById(id));
const sentences = [...document.querySelectorAll("article")].map((element) => ({
  element,
  matches: element.dataset.matches.split(" ").map((match) => match.split(":")),
}));
let limit = STEP;

function isChosen([itsKind, itsLabel]) {
  const kindFits = kind.value === "mistakes" ? itsKind !== "correct" : ["all", itsKind].includes(kind.value);
  return kindFits && ["all", itsLabel].includes(label.value);
}

function show(newLimit) {
  limit = newLimit;
  let found = 0;
  for (const { element, matches } of sentences) {
    element.hidden = !matches.some(isChosen) || ++found > limit;
  }
  count.textContent = `${found.toLocaleString("en")} sentence${found === 1 ? "" : "s"}`;
  more.hidden = found <= limit;
}

kind.addEventListener("change", () => show(STEP));
label.addEventListener("change", () => show(STEP));
more.addEventListener("click", () => show(limit + STEP));
addEventListener("pageshow", () => show(STEP)); // a reload keeps the menus' choices
show(STEP);
