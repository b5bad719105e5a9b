// Downloading and loading the answers, and keeping those whose tasks have gone.

import { all, config, one, python, warn, work } from "./context.js";
import { element } from "./display.js";
import { showEditors } from "./editors.js";
import { checkAll } from "./tasks.js";
import { HEAD, isAnswer } from "./work.js";

const LARGEST_FILE = 1_000_000;

function download() {
  const href = URL.createObjectURL(new Blob([work.download()], { type: "text/x-python" }));
  Object.assign(document.createElement("a"), { href, download: `${config.name}.py` }).click();
}

/** A box that the file lacks stays as it is. */
async function load(file) {
  if (file.size > LARGEST_FILE) throw new Error("it is over 1 MB");
  const { boxes, error } = await python.ask("load", await file.text());
  if (error) throw new Error(error);
  const differing = boxes.filter(([box, text]) => text.trimEnd() !== work.text(box).trimEnd());
  const lost = differing.map(([box]) => box).filter((box) => work.isChanged(box));
  if (lost.length && !confirm(`This replaces your work here on ${lost.join(", ")}. Go on?`)) return;
  for (const [box, text] of differing) work.type(box, text);
  await checkAll();
}

function showGone() {
  const [place, shown] = [one("#gone"), all("#gone [data-box]").map((area) => area.dataset.box)];
  for (const box of work.gone.filter((each) => !shown.includes(each))) {
    const area = Object.assign(element("textarea", ""), { ariaLabel: `Your answer to ${box}` });
    area.dataset.box = box;
    place.append(element("section", "", element("h3", "", element("code", "", box)), area));
    place.hidden = false;
    if (!place.closest("article").hidden) showEditors(place);
  }
  one("#gone-count").textContent = work.gone.length ? `${work.gone.length} old` : "";
  one("#undownloaded").hidden = work.isDownloaded;
}

/** The first release kept its own words and code in each box. Those now come from the build. */
export async function dropOurWords() {
  const before = Object.fromEntries(work.withOurWords.map((box) => [box, work.text(box)]));
  if (!work.withOurWords.length) return;
  for (const [box, text] of Object.entries(await python.ask("typed_in", before))) {
    if (work.text(box) === before[box]) work.keep(box, text, work.passed(box) ? "an earlier fingerprint" : "");
  }
}

/** Stored answers may use type variables that the provided code once declared with TypeVar. */
export async function migrateHead() {
  const typed = work.boxes.filter((box) => work.isChanged(box)).map((box) => [box, work.text(box)]);
  if (!typed.length) return;
  const before = work.text(HEAD);
  const migrated = (await python.ask("migrate_head", Object.fromEntries(typed)))[HEAD];
  if (migrated && work.text(HEAD) === before) work.keep(HEAD, migrated, "");
}

/** Safari may delete what a site has kept, unless it is asked not to. */
let hasAsked = false;
work.onChange((box) => {
  showGone();
  if (!isAnswer(box) || hasAsked) return;
  hasAsked = true;
  navigator.storage?.persist?.().catch(() => {});
});
showGone();

one("#download").onclick = download;
one("#load").onclick = () => one("#file").click();
one("#file").onchange = async ({ target }) => {
  const [file] = target.files;
  await load(file).catch((error) => warn(`${file.name} was not loaded: ${error.message}`));
  target.value = "";
};
