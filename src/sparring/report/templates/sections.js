// A phone opens the report with its long sections folded. A link or a printer unfolds them.
const folds = [...document.querySelectorAll("details.fold")];
if (matchMedia("screen and (max-width: 700px), screen and (max-height: 500px)").matches) {
  for (const fold of folds) fold.open = `#${fold.id}` === location.hash;
}
document.querySelector("nav")?.addEventListener("click", (event) => {
  if (event.target.hash) document.querySelector(event.target.hash).open = true;
});
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
