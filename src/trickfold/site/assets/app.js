// The page: it shows one chapter at a time, and starts Python.

import { all, one, python, warn } from "./context.js";
import { showEditors } from "./editors.js";
import "./examples.js";
import { dropOurWords, migrateHead } from "./files.js";
import { Stopped } from "./python.js";
import { checkAll, restoreTicks } from "./tasks.js";

/** How far down each chapter the student was, when they left it. */
const places = new Map();

function showChapter() {
  const articles = all("article");
  const shown = articles.find((each) => `#${each.dataset.chapter}` === location.hash) ?? articles[0];
  places.set(one("article:not([hidden])"), scrollY);
  for (const article of articles) article.hidden = article !== shown;
  for (const link of all("nav a")) link.ariaCurrent = link.hash === `#${shown.dataset.chapter}` ? "page" : null;
  if (matchMedia("(max-width: 60rem)").matches) one("nav details").open = false;
  showEditors(shown);
  Object.assign(one("h1", shown), { tabIndex: -1 }).focus({ preventScroll: true });
  scrollTo(0, places.get(shown) ?? 0);
}

// CodeMirror's scripts are deferred, and may be slower than ours.
if (document.readyState !== "complete") await new Promise((loaded) => addEventListener("load", loaded));

history.scrollRestoration = "manual";
one("#check-all").onclick = checkAll;
one("#stop").onclick = () => python.stop();
addEventListener("hashchange", showChapter);
showChapter();
python.ask().then(dropOurWords).then(migrateHead).then(restoreTicks).catch((error) => error instanceof Stopped || warn(error.message));
